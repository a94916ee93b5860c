"""A triangle mesh that follows a mask."""
