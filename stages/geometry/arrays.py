"""Array types. `n` counts vertices, `t` triangles, `h` handles; pixels run x right, y down.

The centre of the pixel at [row, column] is the point (column, row).
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Points = NDArray[np.float64]  # (n, 2) x, y
Triangles = NDArray[np.intp]  # (t, 3) indices into Points
Mask = NDArray[np.bool_]  # (height, width)
Picture = NDArray[np.uint8]  # (height, width, 3 or 4), RGB or straight RGBA
