"""Clean plates: a frame of footage without its subject."""
