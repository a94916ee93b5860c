"""From the timeline to validated skeletons, and from those to draw lists."""
