"""Masks of drawings on paper, however the paper is lit."""

import cv2
import numpy as np
import skimage  # loads its parts on first use, which masks of other kinds are spared

from ..geometry.arrays import Mask, Picture
from ..geometry.distance import distance_to
from .enclosed import enclosed_parts
from .shapes import border_of, depth_in, filled, largest_piece
from .stored import Coverage

WORKING_SIDE = 1200  # px
WIDEST_STROKE = 0.05  # of the picture's long side
FAINTEST_STROKE = 0.035  # of the paper's brightness
FAINTEST_COLOUR = 10.0  # CIELAB chroma, from the paper's
DARKEST_PAPER = 0.5  # of its usual brightness, in shade
WIDEST_BREAK = 0.025  # in an outline, of the drawing's long side
LEAST_SHEET = 0.2  # of the picture


def cut_drawing(picture: Picture) -> Coverage:
    """Return the marks on the paper, with what they enclose. Small breaks in a line are closed."""
    drawn = ink_with_insides(find_ink(picture))
    smooth = cv2.GaussianBlur(drawn * np.uint8(255), (0, 0), 0.6)
    soft = np.maximum(smooth, drawn * np.uint8(160))
    return cv2.resize(soft, picture.shape[1::-1], interpolation=cv2.INTER_LINEAR)


def find_ink(picture: Picture) -> Mask:
    """Return where paper is marked, at a working size: strokes, colour and solid darks.

    Shade changes paper's brightness slowly or in a step, and leaves its hue, so it is none of them.
    """
    scale = min(1, WORKING_SIDE / max(picture.shape[:2]))
    size = [max(1, round(side * scale)) for side in picture.shape[1::-1]]
    small = cv2.resize(picture[..., :3], size, interpolation=cv2.INTER_AREA)
    colours = cv2.GaussianBlur(small.astype(np.float32) / 255, (0, 0), 0.7)
    darkest = colours.min(axis=2)
    sheet = _sheet(darkest)
    side = 2 * round(WIDEST_STROKE * max(size) / 2) + 3
    # Grain would lift a closing above the paper.
    paper = cv2.morphologyEx(cv2.medianBlur(darkest, 5), cv2.MORPH_CLOSE, np.ones((side, side)))
    contrast = 1 - darkest / (paper + 1e-3)
    margin = sheet & (depth_in(sheet) < side / 4)
    contrast -= np.median(contrast[margin])
    least = max(FAINTEST_STROKE, 6 * float(np.median(np.abs(contrast[margin]))))
    strokes = skimage.filters.apply_hysteresis_threshold(contrast, least, 2.5 * least)
    # The blur widens a dark stroke: keep what is a fair share as dark as its middle.
    strokes &= contrast > 0.25 * cv2.dilate(contrast, np.ones((3, 3)))
    evenly_lit = colours / (colours.max(axis=2, keepdims=True) + 0.1)
    hue = cv2.cvtColor(evenly_lit * np.float32(0.8), cv2.COLOR_RGB2Lab)[..., 1:]
    coloured = np.linalg.norm(hue - np.median(hue[margin], axis=0), axis=2) > FAINTEST_COLOUR
    dark = darkest < DARKEST_PAPER * np.median(darkest[margin])
    return (strokes | coloured | dark) & sheet


def _sheet(brightness: np.ndarray) -> Mask:
    """Return a pale four-sided sheet on a darker table, less its edge; else the whole picture."""
    levels = np.rint(255 * brightness).astype(np.uint8)
    pale = cv2.threshold(levels, 0, 1, cv2.THRESH_OTSU)[1] > 0
    sheet = filled(largest_piece(pale))
    if border_of(sheet).mean() < 0.5 and sheet.mean() > LEAST_SHEET:
        hull = cv2.convexHull(cv2.findNonZero(sheet.view(np.uint8)))
        corners = cv2.approxPolyDP(hull, 0.01 * cv2.arcLength(hull, True), True)
        if len(corners) <= 6 and sheet.sum() > 0.97 * cv2.contourArea(hull):
            return distance_to(~sheet) > 0.01 * max(sheet.shape)
    return np.ones_like(pale)


def ink_with_insides(ink: Mask) -> Mask:
    """Return ink and the paper within it. Paper goes with the area that it opens widest onto."""
    if not ink.any():
        return ink
    clearance = np.pad(distance_to(ink), 1, mode="edge")
    figure = largest_piece(clearance <= WIDEST_BREAK / 2 * max(ink.shape))
    radius = max(1.5, WIDEST_BREAK / 2 * max(cv2.boundingRect(figure.view(np.uint8))[2:]))
    _, areas = cv2.connectedComponents((clearance > radius).view(np.uint8), connectivity=4)
    basins = skimage.segmentation.watershed(-clearance, areas, mask=clearance > 0)
    # Where the picture's edge cuts across a limb, the opening is narrow.
    openings = border_of(clearance)
    open_areas = border_of(areas)[openings >= min(2.5 * radius, openings.max())]
    outside = np.isin(basins, open_areas[open_areas > 0])[1:-1, 1:-1]
    # A break in an outline is redrawn, so that the area within counts as enclosed.
    lines = ink | (~outside & (depth_in(~outside) < 1.5))
    return lines | enclosed_parts(lines)
