"""The syntax tree to a timeline: what happens when, and how each line is spoken."""
