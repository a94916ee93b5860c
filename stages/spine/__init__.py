"""Emitting and validating a subject's skeleton."""
