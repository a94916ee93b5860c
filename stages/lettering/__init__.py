"""Text on pictures: fonts, shaping, line breaking and drawing. Lengths are in ems until drawn."""
