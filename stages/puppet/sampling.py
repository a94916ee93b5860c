"""Carry weights between the solved mesh's handles and a puppet's bones."""

import numpy as np

from ..geometry.arrays import Floats, Indices, Points, Triangles
from ..settings.model import Point
from .model import Piece, Puppet

_BATCH = 20_000  # points located at once, which bounds the memory used


def solved_in_view(puppet: Puppet, vertices: Points, weights: Floats) -> tuple[Points, Floats]:
    """Return frame pixels in view space, and their handles' weights (n, h) by bone (n, b).

    Where one handle became two bones, its weight passes smoothly from one to the other.
    """
    points = puppet.to_view(vertices)
    by_bone = weights @ np.eye(len(puppet.bones))[list(puppet.handle_bones)]
    for index, bone in enumerate(puppet.bones[1:], 1):
        if puppet.bone_handles[index] == puppet.bone_handles[bone.parent] >= 0:
            if bone.name == "tail_end":
                passing = smoothstep(
                    progress(points, puppet.bones[bone.parent].start, bone.end), 0.2, 0.8
                )
            else:
                along = (points - bone.start) @ np.subtract(bone.end, bone.start) / bone.length**2
                passing = smoothstep(along, -0.9, 0.5)
            passed = by_bone[:, bone.parent] * passing
            by_bone[:, index] += passed
            by_bone[:, bone.parent] -= passed
    return points, by_bone


def weights_at(puppet: Puppet, frame_points: Points) -> Floats:
    """Return the emitted weights of the piece seen at each frame pixel, by handle: (k, h).

    A tip that shares a bone, such as the nose, has its weight counted under that bone's handle.
    """
    corners, shares = seen_at(puppet, puppet.to_view(frame_points))
    weights = np.einsum("kc,kcb->kb", shares, puppet.weights[corners])
    return weights @ np.equal.outer(puppet.bone_handles, range(len(puppet.handle_bones)))


def seen_at(puppet: Puppet, points: Points) -> tuple[Indices, Floats]:
    """Return the triangle seen at each point of view space, and the point's shares of it.

    Both are (k, 3), and the corners count through `puppet.vertices`.
    """
    seen_corners, seen_shares = np.zeros((len(points), 3), np.intp), np.zeros((len(points), 3))
    best = np.full(len(points), -np.inf)
    for piece, first in zip(puppet.pieces, puppet.first_vertices, strict=False):
        if piece.copied:
            continue
        corners, shares = locate(piece.vertices, piece.triangles, points)
        outside = np.minimum(shares.min(axis=1), 0)
        shares = np.maximum(shares, 0) / np.maximum(shares, 0).sum(axis=1, keepdims=True)
        alpha = _alpha_at(piece, np.einsum("kc,kcd->kd", shares, piece.uvs[corners]))
        score = np.where(outside < -1e-9, outside, np.minimum(alpha, 0.5))
        chosen = score >= best  # of two that are mostly opaque, the one in front
        seen_corners[chosen], seen_shares[chosen] = corners[chosen] + first, shares[chosen]
        best[chosen] = score[chosen]
    return seen_corners, seen_shares


def piece_pixels(puppet: Puppet, piece: Piece) -> Floats:
    """Return the frame pixel under each texel of a piece's image: (height, width, 2)."""
    height, width = piece.image.shape[:2]
    frame = _homogeneous(piece.vertices) @ puppet.to_frame.T
    to_frame = np.linalg.lstsq(_homogeneous(piece.uvs), frame, rcond=None)[0]
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    return np.stack([u, v, np.ones_like(u)], axis=-1) @ to_frame


def locate(vertices: Points, triangles: Triangles, points: Points) -> tuple[Indices, Floats]:
    """Return each point's triangle (k, 3) and its coordinates there, negative outside the mesh.

    Every triangle is tried. A game's mesh has few, and they are too long for a nearest search.
    """
    inverses = np.linalg.inv(_homogeneous(vertices)[triangles])  # (t, 3, 3)
    lifted = _homogeneous(points)
    found = np.zeros(len(points), dtype=np.intp)
    for first in range(0, len(points), _BATCH):
        a, b, c = (lifted[first : first + _BATCH] @ inverses[:, :, i].T for i in range(3))
        found[first : first + _BATCH] = np.minimum(np.minimum(a, b), c).argmax(axis=1)
    return triangles[found], np.einsum("ki,kij->kj", lifted, inverses[found])


def progress(points: Points, start: Point, end: Point) -> Floats:
    """Return 0 at `start` rising to 1 at `end`, along any gentle curve between them."""
    behind, ahead = np.hypot(*(points - start).T), np.hypot(*(points - end).T)
    return behind / (behind + ahead)


def smoothstep(value: Floats, start: float, end: float) -> Floats:
    u = np.clip((value - start) / (end - start), 0, 1)
    return u * u * (3 - 2 * u)


def _homogeneous(points: Points) -> Floats:
    return np.column_stack([points, np.ones(len(points))])


def _alpha_at(piece: Piece, uvs: Points) -> Floats:
    size = np.array(piece.image.shape[1::-1])
    columns, rows = np.clip(uvs * size, 0, size - 1).astype(int).T
    return piece.image[rows, columns, 3] / 255
