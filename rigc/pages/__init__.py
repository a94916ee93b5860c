"""Self-contained pages that play skeletons in the official Spine Web Player."""
