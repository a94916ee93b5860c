"""Footage to upright, square-pixel frames."""
