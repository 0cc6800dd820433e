"""Speechreading lessons: from a list of words to clips, a page, a sheet and a key."""
