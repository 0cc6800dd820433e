"""Build steps. Each module with a `bake(folder)` writes its files into talkinghead/baked/."""
