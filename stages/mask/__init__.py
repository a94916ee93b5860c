"""One clean mask a frame."""
