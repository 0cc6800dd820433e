"""What faces do without being told, after Pelachaud: blinks, gaze, head, brows and breath."""
