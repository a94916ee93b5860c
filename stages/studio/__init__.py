"""`foundrig studio`: a local app in which a rig is watched and corrected."""
