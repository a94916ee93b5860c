"""From a rig spec, a motion spec and a cut manifest to Spine 4.3 text."""
