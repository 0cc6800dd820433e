"""Text to syntax tree: the script language, its lexicon and the other script formats."""
