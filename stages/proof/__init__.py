"""Measures of what ships."""
