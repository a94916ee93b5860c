"""Points on a character's pieces, with the weights and colours that Spine will give them."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.measure import find_contours

from ..geometry.arrays import Floats, Indices, Mask, Picture
from ..geometry.complex_points import Complex, as_complex, as_points
from ..geometry.mesh import Mesh, interpolate
from ..model.character import Character, Piece

# In working pixels.
OUTLINE_STEP = 2.5
GRID_STEP = 5.0
COLOUR_BLUR = 1.5
_MIN_RING_POINTS = 4


@dataclass(frozen=True)
class Samples:
    points: Complex  # (n,)
    weights: Floats  # (n, b)
    colours: Floats  # (n, 3)
    pieces: Indices  # (n,)
    inner: Mask  # (n,) on the grid, not on an outline
    rings: list[tuple[int, Indices]]  # each outline's piece, and its samples anticlockwise
    outline: Indices  # (3, m): the samples on outlines, those before them and those after
    ends: Indices  # (b,): the sample at the end of each bone


def sample_character(character: Character, zoom: float) -> Samples:
    """Return points along each piece's outline and on a grid inside it, then each bone's end."""
    columns: list[tuple[NDArray, ...]] = []
    rings = []
    count = 0
    for number, piece in enumerate(character.pieces):
        outlines, grid, colours = _sample_piece(piece, zoom)
        points = np.concatenate([*outlines, grid])
        inner = np.arange(len(points)) >= len(points) - len(grid)
        for outline in outlines:
            rings.append((number, count + np.arange(len(outline))))
            count += len(outline)
        count += len(grid)
        mesh = Mesh(piece.vertices * zoom, piece.triangles)
        weights = interpolate(mesh, piece.weights, as_points(points))
        colours = np.concatenate([np.zeros((len(points) - len(grid), 3)), colours])
        columns.append((points, weights, colours, np.full(len(points), number), inner))
    ends = zoom * as_complex(character.skeleton.tails)
    unseen = np.zeros((len(ends), 3)), np.full(len(ends), -1), np.zeros(len(ends), bool)
    columns.append((ends, np.eye(len(ends)), *unseen))
    neighbours = np.hstack([[ring, np.roll(ring, 1), np.roll(ring, -1)] for _, ring in rings])
    points, weights, colours, pieces, inner = map(np.concatenate, zip(*columns, strict=True))
    return Samples(
        points, weights, colours, pieces, inner, rings, neighbours, count + np.arange(len(ends))
    )


def trace_outlines(alpha: NDArray) -> list[Complex]:
    """Return evenly spaced points where `alpha` crosses a half, with the inside to their left."""
    outlines = []
    for contour in find_contours(np.pad(alpha, 1), 0.5):
        points = contour @ (1j, 1) - (1 + 1j)
        distance = np.concatenate([[0], np.cumsum(np.abs(np.diff(points)))])
        count = round(distance[-1] / OUTLINE_STEP)
        if count >= _MIN_RING_POINTS:
            stops = np.linspace(0, distance[-1], count, endpoint=False)
            outlines.append(np.interp(stops, distance, points))
    return outlines


def soft_colours(picture: Picture, alpha: NDArray) -> NDArray:
    """Blurred Lab colours of the subject alone, carried a little way past its edge."""
    lab = cv2.cvtColor(picture, cv2.COLOR_RGB2Lab).astype(np.float32)
    inside = alpha**4 + np.float32(1e-4)
    blurred = cv2.GaussianBlur(lab * inside[..., None], None, COLOUR_BLUR)
    return blurred / cv2.GaussianBlur(inside, None, COLOUR_BLUR)[..., None]


def shrink(image: NDArray, matrix: Floats, size: tuple[int, int]) -> NDArray:
    """Warp by the 2x3 `matrix` to (width, height), without aliasing."""
    factor = np.sqrt(abs(np.linalg.det(matrix[:, :2])))
    if factor < 0.8:
        image = cv2.GaussianBlur(image, None, 0.4 / factor)
    return cv2.warpAffine(image, matrix, size)


def _sample_piece(piece: Piece, zoom: float) -> tuple[list[Complex], Complex, Floats]:
    vertices = piece.vertices * zoom
    corner = np.floor(vertices.min(axis=0)) - 2
    width, height = (np.ceil(vertices.max(axis=0) - corner) + 3).astype(int).tolist()
    texels = np.column_stack([piece.uvs * piece.image.shape[1::-1] - 0.5, np.ones(len(vertices))])
    matrix = np.linalg.lstsq(texels, vertices - corner)[0].T
    image = shrink(piece.image, matrix, (width, height))
    alpha = image[..., 3].astype(np.float32) / 255
    outlines = [ring + complex(*corner) for ring in trace_outlines(alpha) if _area(ring) > 0]
    rows, columns = np.mgrid[0:height:GRID_STEP, 0:width:GRID_STEP].reshape(2, -1).astype(int)
    solid = cv2.erode(alpha, np.ones((3, 3)))[rows, columns] > 0.5
    rows, columns = rows[solid], columns[solid]
    colours = soft_colours(image[..., :3], alpha)[rows, columns]
    return outlines, columns + 1j * rows + complex(*corner), colours


def _area(ring: Complex) -> float:
    return float((ring.conj() * np.roll(ring, -1)).imag.sum() / 2)
