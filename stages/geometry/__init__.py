"""Meshes, point location, distances and easing, on arrays alone."""
