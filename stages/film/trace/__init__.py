"""The finished film, and what is measured on it."""
