"""From one frame's layers, solve mesh and weights to its character."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask
from ..geometry.mesh import Mesh, interpolate
from ..mesh.stored import Sheets
from ..model.anatomy import Anatomy
from ..model.character import Character, Piece
from ..model.data import Point
from ..model.kinematics import skin
from ..model.layer import Layer
from ..plumbing.errors import Refusal
from .bones import bare_character, moved_to_twin
from .chart import Chart, make_charts
from .moves import animators_moves, standard_moves
from .outline import enclose
from .reduce import Reduced, Target, reduce_meshes
from .settings import Budget
from .slits import with_slits

_OUTLINE_SHARE = 0.38  # of the budget goes to outlines before any goes to bending
_SAMPLES_PER_VERTEX = 12
_PERCENTILE = 0.99
_COPY_IMPORTANCE = 0.5
_HELD_IMPORTANCE = 8


@dataclass(frozen=True, eq=False)
class _SolvedLayer:
    layer: Layer
    mesh: Mesh  # in frame pixels
    weights: Floats  # (n, b)
    held: Floats  # (n, 1): 1 where the user holds the vertex to a bone


def build_character(
    mask: Mask,
    anatomy: Anatomy,
    layers: Sequence[Layer],
    sheets: Sheets,
    weights: Floats,
    budget: Budget,
    *,
    held: Indices | None = None,
    cuts: Sequence[Sequence[Point]] = (),
) -> Character:
    """Return a character whose pieces follow the solved `weights` (n, b) within a budget.

    The vertices of `sheets` that are `held` are followed the most closely.
    """
    character = bare_character(mask, anatomy, layers, complete_legs=budget.complete_legs)
    layers = _with_unmade_pixels(character, layers)
    solved = _solved_layers(character, layers, sheets, weights, held)
    charts = make_charts([each.layer for each in solved])
    corners = round(_OUTLINE_SHARE * budget.max_vertices)
    outlines = [
        with_slits(outline, cuts, chart, each.layer)
        for outline, chart, each in zip(
            enclose([chart.visible for chart in charts], corners), charts, solved, strict=True
        )
    ]
    if (needed := sum(map(len, outlines))) > budget.max_vertices:
        raise Refusal(
            "puppet",
            f"The outlines of its {len(solved)} layers need {needed} vertices. "
            f"Raise export.max_vertices from {budget.max_vertices}.",
        )
    standard = standard_moves(character)
    added = range(len(anatomy.handles) - len(anatomy.added), len(anatomy.handles))
    moves = np.concatenate([standard, animators_moves(character, added)])
    samples = _SAMPLES_PER_VERTEX * min(budget.max_vertices, 1000)
    density = samples / sum(chart.visible.sum() for chart in charts)
    targets = [
        _target(character, *pair, moves, density) for pair in zip(solved, charts, strict=True)
    ]
    meshes = reduce_meshes(outlines, targets, budget.max_vertices, budget.max_influences)
    pieces = [
        _piece(character, each.layer, chart, mesh)
        for each, chart, mesh in zip(solved, charts, meshes, strict=True)
    ]
    errors = [
        _errors(character, each, piece, standard)
        for each, piece in zip(solved, pieces, strict=True)
        if not piece.copied
    ]
    error = np.quantile(np.hstack(errors), _PERCENTILE, axis=1).max()
    return replace(character, pieces=tuple(pieces), error=float(error))


def _with_unmade_pixels(character: Character, layers: Sequence[Layer]) -> list[Layer]:
    """Give the seen pixels of a copied limb that is not made back to its twin."""
    unmade = {c.copy_of: c for c in layers if c.copy_of and not character.skeleton.chain(c.chain)}
    whole = []
    for layer in layers:
        if copy := unmade.get(layer.name):
            shown = copy.seen & (copy.image[..., 3] > layer.image[..., 3])
            layer = replace(layer, image=np.where(shown[..., None], copy.image, layer.image))
        whole.append(layer)
    return whole


def _solved_layers(
    character: Character,
    layers: Sequence[Layer],
    sheets: Sheets,
    weights: Floats,
    held: Indices | None,
) -> list[_SolvedLayer]:
    """Return the layers that are drawn, each with its sheet. A made limb takes its twin's."""
    skeleton, solved = character.skeleton, []
    weights = np.pad(weights, ((0, 0), (0, len(skeleton) - weights.shape[1])))
    indices = {layers[index].name: index for index in sheets.indices}
    for layer in layers:
        index, chain = indices.get(layer.copy_of or layer.name), skeleton.chain(layer.chain)
        if index is None or not layer.image[..., 3].any() or (layer.copy_of and not chain):
            continue
        mesh, used = sheets.sheet(index)
        own = (
            moved_to_twin(weights[used], skeleton, chain) if chain and chain.made else weights[used]
        )
        holding = np.isin(used, [] if held is None else held)
        solved.append(_SolvedLayer(layer, mesh, own, holding[:, None].astype(float)))
    return solved


def _target(
    character: Character, solved: _SolvedLayer, chart: Chart, moves: Floats, density: float
) -> Target:
    cells = np.argwhere(chart.visible)[:, ::-1]
    # Golden-ratio steps thin the cells evenly, and in no rows that a thin leg could fall between.
    thinned = cells[(cells @ (0.7548777, 0.5698403)) % 1 < density]
    samples = (thinned if len(thinned) > _SAMPLES_PER_VERTEX else cells).astype(float)
    found = interpolate(
        solved.mesh, np.hstack([solved.weights, solved.held]), chart.to_frame(samples)
    )
    importance = np.where(found[:, -1] > 0.99, _HELD_IMPORTANCE, 1.0)
    origin, right, down = character.to_view(chart.to_frame(np.array([[0.0, 0], [1, 0], [0, 1]])))
    from_cells = np.vstack([np.column_stack([right - origin, down - origin, origin]), (0, 0, 1)])
    return Target(
        samples=samples,
        weights=found[:, :-1],
        importance=importance * (_COPY_IMPORTANCE if solved.layer.copy_of else 1),
        moves=moves @ from_cells / character.height,
    )


def _piece(character: Character, layer: Layer, chart: Chart, mesh: Reduced) -> Piece:
    texels = chart.to_texels(mesh.vertices) + 0.5  # from the texture's corner
    first = np.maximum(np.floor(texels.min(axis=0)).astype(int), 0)
    last = np.minimum(np.ceil(texels.max(axis=0)).astype(int), chart.texture.shape[1::-1])
    # Triangles are drawn in order. Children come after parents, so a paw lies over its thigh.
    outwards = mesh.weights @ character.skeleton.lineage.sum(axis=1)
    order = np.argsort(outwards[mesh.triangles].sum(axis=1).round(6), kind="stable")
    return Piece(
        name=layer.name,
        depth=layer.depth,
        vertices=character.to_view(chart.to_frame(mesh.vertices)),
        hull=mesh.hull,
        triangles=mesh.triangles[order, ::-1],  # anticlockwise, now that y is up
        weights=mesh.weights,
        uvs=(texels - first) / (last - first),
        image=chart.texture[first[1] : last[1], first[0] : last[0]].copy(),
        copied=layer.copy_of is not None,
    )


def _errors(character: Character, solved: _SolvedLayer, piece: Piece, moves: Floats) -> Floats:
    """Return how far a piece puts each solved vertex from its place: (poses, n) body heights."""
    points = character.to_view(solved.mesh.vertices)
    posed = skin(piece.vertices, piece.weights, moves).swapaxes(0, 1).reshape(-1, 2 * len(moves))
    reduced = interpolate(Mesh(piece.vertices, piece.triangles), posed, points)
    misses = reduced.reshape(len(points), -1, 2).swapaxes(0, 1) - skin(
        points, solved.weights, moves
    )
    return np.linalg.norm(misses, axis=-1) / character.height
