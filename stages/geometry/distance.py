"""Exact distances on the pixel grid."""

import cv2
import numpy as np
from numpy.typing import NDArray

from .arrays import Mask


def distance_to(region: Mask) -> NDArray[np.float32]:
    """In pixels. An empty region is as far away as the picture is across."""
    distance = cv2.distanceTransform((~region).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    # OpenCV's last bit depends on where the array lies in memory. The squares are whole numbers.
    np.square(distance.clip(0, sum(region.shape), out=distance), out=distance)
    return np.sqrt(np.rint(distance, out=distance), out=distance)
