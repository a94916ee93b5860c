"""Drawing textured triangles in software.

The pixel in column i and row j covers [i, i + 1) x [j, j + 1), and is sampled at its centre.
A canvas is float32 (height, width, 4), premultiplied, from 0 to 1.
"""

from .canvas import Layer, draw, draw_layer, interpolate, over, to_rgba
from .textures import Texture, Textures

__all__ = ["Layer", "Texture", "Textures", "draw", "draw_layer", "interpolate", "over", "to_rgba"]
