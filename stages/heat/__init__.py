"""Pictures of the weights."""
