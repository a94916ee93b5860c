"""One sheet of mesh for each layer, joined at the limbs' roots (Dvorožňák et al., 2020)."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from ..geometry.arrays import Mask, Points
from ..geometry.distance import distance_to
from ..geometry.mesh import Mesh, nearest_vertex
from ..geometry.rasters import crop
from ..model.data import Point
from ..model.layer import Layer, layers_of_bones
from ..model.skeleton import Skeleton
from ..plumbing.errors import Refusal
from .settings import DEFAULT_VERTICES
from .silhouette import MIN_AREA
from .stored import Sheets
from .triangulate import build_mesh

FEWEST_VERTICES = 20  # in a sheet
ROOT_DEPTH = 0.3  # of the overlap's greatest depth: how far inside both layers a root lies
OFF_GRID = (0.11, 0.07)  # px, so that a root is never in line with an outline's corners
SAME_PLACE = 1e-6  # px


def build_sheets(
    layers: Sequence[Layer],
    skeleton: Skeleton | None,
    *,
    vertices: int = DEFAULT_VERTICES,
    cuts: Sequence[Sequence[Point]] = (),
) -> Sheets:
    """Mesh a frame's layers with about `vertices` vertices in all.

    A limb shares one vertex with its parent, as near to its first joint as both layers allow.
    Without a skeleton, no sheets are joined. Each cut is a line that no triangle crosses.
    """
    shapes = {index: _shape(layer) for index, layer in enumerate(layers) if not layer.copy_of}
    # Where all are empty, the mesher says so.
    shapes = {index: shape for index, shape in shapes.items() if shape.any()} or shapes
    roots = _roots(layers, shapes, skeleton) if skeleton else {}
    needs = {index: _need(shape) for index, shape in shapes.items()}
    meshes = {}
    for index, shape in shapes.items():
        through = sorted({point for pair, point in roots.items() if index in pair})
        count = max(round(vertices * needs[index] / sum(needs.values())), FEWEST_VERTICES)
        meshes[index] = _sheet(shape, layers[index].corner, count, vertices, cuts, through)
    return _welded(meshes, roots)


def _shape(layer: Layer) -> Mask:
    """Return what is at least half opaque. A limb too small to mesh is grown until it can be."""
    alpha = layer.image[..., 3]
    # A part that the art draws translucent is even, where a soft edge or a fade slopes.
    even = cv2.morphologyEx(alpha, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) <= 2
    shape = alpha > alpha.max() // 2
    if (faint := layer.seen & even & (alpha > 0) & ~shape).sum() > MIN_AREA:
        shape |= layer.seen & (alpha > 0) & (distance_to(faint) <= 3)
    if layer.chain and 0 < shape.sum() < 2 * MIN_AREA:
        return distance_to(shape) <= math.sqrt(MIN_AREA)
    return shape


def _need(shape: Mask) -> float:
    """Return a shape's claim on the vertices: by its size, and more for a thin one."""
    contours, _ = cv2.findContours(shape.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    perimeter = sum(cv2.arcLength(contour, True) for contour in contours)
    return 1 + math.sqrt(perimeter * math.sqrt(shape.sum()))


def _roots(
    layers: Sequence[Layer], shapes: dict[int, Mask], skeleton: Skeleton
) -> dict[tuple[int, int], Point]:
    """Return where each (limb, parent) pair of layers is joined. Two that never meet are not."""
    homes, roots = layers_of_bones(skeleton, layers).tolist(), {}
    for chain in skeleton.chains[1:]:
        limb, parent = homes[chain.bones[0]], homes[skeleton.parents[chain.bones[0]]]
        if limb == parent or not {limb, parent} <= shapes.keys():
            continue
        left, top = np.subtract(layers[limb].corner, layers[parent].corner)
        overlap = shapes[limb] & crop(shapes[parent], left, top, *shapes[limb].shape[::-1])
        if overlap.any():
            depths = distance_to(~np.pad(overlap, 1))[1:-1, 1:-1]
            places = np.argwhere(depths >= ROOT_DEPTH * depths.max())[:, ::-1]
            places = places + np.add(layers[limb].corner, OFF_GRID)
            x, y = places[nearest_vertex(places, skeleton.heads[chain.bones[0]])]
            roots[limb, parent] = (x, y)
    return roots


def _sheet(
    shape: Mask,
    corner: tuple[int, int],
    count: int,
    most: int,
    cuts: Sequence[Sequence[Point]],
    through: Sequence[Point],
) -> Mesh:
    """Mesh a shape with `count` vertices, or with up to `most` if its outline needs them."""

    def local(points: Sequence[Point]) -> list[Point]:
        return [(x - corner[0], y - corner[1]) for x, y in points]

    try:
        mesh = build_mesh(shape, vertices=count, cuts=[*map(local, cuts)], through=local(through))
    except Refusal:
        if count >= most:
            raise
        return _sheet(shape, corner, min(2 * count, most), most, cuts, through)
    return Mesh(mesh.vertices + corner, mesh.triangles)


def _welded(meshes: dict[int, Mesh], roots: dict[tuple[int, int], Point]) -> Sheets:
    counts = [len(mesh.vertices) for mesh in meshes.values()]
    firsts = dict(zip(meshes, np.cumsum([0, *counts]).tolist(), strict=False))
    vertices: Points = np.vstack([mesh.vertices for mesh in meshes.values()])
    merged = np.arange(len(vertices))
    for pair, point in roots.items():
        ends = [firsts[i] + nearest_vertex(meshes[i].vertices, np.array(point)) for i in pair]
        if np.abs(vertices[ends] - point).max() < SAME_PLACE:  # a cut may have taken it
            merged[merged == merged[ends[0]]] = merged[ends[1]]
    corners = merged[np.vstack([mesh.triangles + firsts[i] for i, mesh in meshes.items()])]
    used, triangles = np.unique(corners, return_inverse=True)
    layer = np.repeat(list(meshes), [len(mesh.triangles) for mesh in meshes.values()])
    return Sheets(vertices[used], triangles.reshape(-1, 3), layer)
