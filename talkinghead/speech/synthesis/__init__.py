"""Phones to sound, with the time of every phone. `speak.synthesize` is the way in."""
