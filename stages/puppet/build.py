"""From one frame's picture, mask, mesh, handles and weights to its puppet."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats, Mask, Picture, Points
from ..geometry.mesh import Mesh, interpolate
from ..handles.anatomy import Anatomy
from ..plumbing.errors import Refusal
from ..poses.pose import Pose
from ..poses.posture import rest, skin, skin_matrices
from ..poses.solve import solve
from ..poses.standard import standard_poses
from .bones import build_bones
from .chart import Chart, make_chart
from .cutout import nearest
from .model import Piece, Puppet
from .outline import enclose
from .parts import Part, split_parts
from .reduce import Reduced, Target, reduce_meshes
from .sampling import seen_at, solved_in_view
from .settings import Budget

_OUTLINE_SHARE = 0.38  # of the budget goes to outlines before any goes to bending
_SAMPLES_PER_VERTEX = 9
_PERCENTILE = 0.99
_PARTED_WEIGHT = 0.02
_COPY_IMPORTANCE = 0.5
_COPY_SHADE = 0.7
# Lying down bends joints far more than any standard pose, so it counts for less.
_LYING_IMPORTANCE = 0.3
_ADDED_HANDLE_MOVE = 0.05  # body heights


def build_puppet(
    picture: Picture,
    mask: NDArray[np.uint8],
    mesh: Mesh,
    anatomy: Anatomy,
    weights: Floats,
    budget: Budget,
) -> Puppet:
    """`picture` is the frame in RGBA, `mask` its 8-bit mask and `weights` the mesh's (n, h)."""
    puppet = build_bones(mask >= 128, mesh, anatomy, weights, complete_legs=budget.complete_legs)
    chart = make_chart(picture, mask)
    field = _weight_field(puppet, chart, mesh, weights)
    parts = split_parts(puppet, chart, field)
    outlines = enclose([part.cells for part in parts], round(_OUTLINE_SHARE * budget.max_vertices))
    if (needed := sum(map(len, outlines))) > budget.max_vertices:
        raise Refusal(
            "puppet",
            f"The outlines of its {len(parts)} parts need {needed} vertices. "
            f"Raise export.max_vertices from {budget.max_vertices}.",
        )
    density = _SAMPLES_PER_VERTEX * min(budget.max_vertices, 1000) / chart.visible.sum()
    targets = [_target(part, density) for part in parts]
    meshes = reduce_meshes(
        outlines,
        targets,
        _moves(puppet, chart, anatomy),
        budget.max_vertices,
        budget.max_influences,
    )
    pieces = [_piece(puppet, chart, *pair) for pair in zip(parts, meshes, strict=True)]
    puppet = replace(puppet, pieces=tuple(pieces))
    errors = _errors(puppet, mesh.vertices, weights)
    parted = _parted(chart, parts, field, mesh.vertices)
    return replace(
        puppet,
        error=float(np.quantile(errors, _PERCENTILE, axis=1).max()),
        joined_error=float(np.quantile(errors[:, ~parted], _PERCENTILE, axis=1).max()),
        parted=float(parted.mean()),
    )


def _errors(puppet: Puppet, vertices: Points, weights: Floats) -> Floats:
    """How far the pieces put each solved vertex from its place: (poses, n), in body heights."""
    points, by_bone = solved_in_view(puppet, vertices, weights)
    corners, shares = seen_at(puppet, points)
    errors = []
    for pose in standard_poses(puppet.body).values():
        matrices = skin_matrices(puppet, solve(puppet, pose))
        posed = skin(puppet.vertices, puppet.weights, matrices)
        misses = np.einsum("kc,kcd->kd", shares, posed[corners]) - skin(points, by_bone, matrices)
        errors.append(np.hypot(*misses.T))
    return np.array(errors) / puppet.height


def _parted(chart: Chart, parts: list[Part], field: Floats, vertices: Points) -> Mask:
    """Which solved vertices lie where a part has let go of a neighbour that it touches."""
    changed = np.zeros_like(chart.visible)
    for part in (part for part in parts if not part.copied):
        seen = part.own | chart.cells_with(part.alpha >= 128)
        changed[seen] = np.abs(part.weights - field)[seen].max(axis=1) > _PARTED_WEIGHT
    columns, rows = np.rint(chart.to_cells(vertices)).astype(int).T
    return changed[rows, columns]


def _weight_field(puppet: Puppet, chart: Chart, mesh: Mesh, weights: Floats) -> Floats:
    points = chart.to_frame(np.argwhere(chart.visible)[:, ::-1].astype(float))
    field = np.zeros((*chart.visible.shape, len(puppet.bones)))
    field[chart.visible] = solved_in_view(puppet, points, interpolate(mesh, weights, points))[1]
    return field


def _target(part: Part, density: float) -> Target:
    cells = np.argwhere(part.cells)[:, ::-1]
    # Golden-ratio steps thin the cells evenly, and in no rows that a thin leg could fall between.
    thinned = cells[(cells @ (0.7548777, 0.5698403)) % 1 < density]
    return Target(
        field=part.weights[nearest(part.cells)],
        samples=thinned if len(thinned) > _SAMPLES_PER_VERTEX else cells,
        importance=_COPY_IMPORTANCE if part.copied else 1,
    )


def _moves(puppet: Puppet, chart: Chart, anatomy: Anatomy) -> Floats:
    """Each bone's map from cells to body heights under each pose: (poses, b, 2, 3)."""
    poses = [(pose, 1.0) for pose in standard_poses(puppet.body).values()]
    poses += [(Pose(stand=1), 1.0), (Pose(stand=1, fold=1), _LYING_IMPORTANCE)]
    origin, right, down = puppet.to_view(chart.to_frame(np.array([[0.0, 0], [1, 0], [0, 1]])))
    from_cells = np.vstack([np.column_stack([right - origin, down - origin, origin]), (0, 0, 1)])
    moves = [skin_matrices(puppet, solve(puppet, pose)) * weight for pose, weight in poses]
    # No pose moves a handle that the user added, yet it needs vertices to be of any use.
    for handle in anatomy.handles:
        added = handle.kind != "bone" or handle.joints[0] == f"{handle.name}_start"
        if added and puppet.has(handle.name):
            moves.append(skin_matrices(puppet, rest(puppet)))
            moves[-1][puppet.index(handle.name), 1, 2] += _ADDED_HANDLE_MOVE * puppet.height
    return np.array(moves) @ from_cells / puppet.height


def _piece(puppet: Puppet, chart: Chart, part: Part, mesh: Reduced) -> Piece:
    texels = chart.to_texels(mesh.vertices) + 0.5  # from the texture's corner
    first = np.maximum(np.floor(texels.min(axis=0)).astype(int), 0)
    last = np.minimum(np.ceil(texels.max(axis=0)).astype(int), part.alpha.shape[::-1])
    window = np.s_[first[1] : last[1], first[0] : last[0]]
    colour = chart.texture[window][..., :3]
    if part.copied:
        colour = np.rint(colour * _COPY_SHADE).astype(np.uint8)
    # Triangles are drawn in order. Children come after parents, so a paw lies over its thigh.
    outwards = mesh.weights @ np.arange(len(puppet.bones))
    order = np.argsort(outwards[mesh.triangles].sum(axis=1), kind="stable")
    return Piece(
        name=part.name,
        vertices=puppet.to_view(chart.to_frame(mesh.vertices)),
        hull=mesh.hull,
        triangles=mesh.triangles[order, ::-1],  # anticlockwise, now that y is up
        weights=mesh.weights,
        uvs=(texels - first) / (last - first),
        image=np.dstack([colour, part.alpha[window]]),
        copied=part.copied,
    )
