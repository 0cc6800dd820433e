"""Syntax tree and timed phones to Tracks."""
