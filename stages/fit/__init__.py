"""Capturing the subject's own motion."""
