"""The proof as one offline page."""
