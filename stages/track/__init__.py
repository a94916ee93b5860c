"""Following a subject through footage with SAM."""
