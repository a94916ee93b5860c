"""Found footage in; rigged Spine characters, their proof and a film out."""
