"""Trains the heads in stages/landmarks. See docs/landmarks.md. Not part of the package."""
