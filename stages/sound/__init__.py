"""The soundtrack."""
