"""Text to phones to sound, and sound to phones."""
