"""Colour for the pixels that a cut-out hides."""

import cv2
import numpy as np

from ..geometry.arrays import Picture


def bleed_colours(picture: Picture) -> Picture:
    """Give each fully transparent pixel of an RGBA picture the nearest visible colour.

    Formats keep different colours under zero alpha, and a filled pinhole or a filtered texture
    edge would show them.
    """
    hidden = picture[..., 3] == 0
    bled = picture.copy()
    if hidden.all():
        bled[:] = 0
    elif hidden.any():
        # Labels count the visible pixels in reading order, from 1.
        _, nearest = cv2.distanceTransformWithLabels(
            hidden.view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
        )
        bled[hidden, :3] = picture[~hidden, :3][nearest[hidden] - 1]
    return bled
