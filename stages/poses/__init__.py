"""Poses and gaits, addressed by role."""
