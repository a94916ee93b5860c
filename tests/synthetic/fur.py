"""Hairs rooted in the skin, so that the coat's texture moves with the body."""

import numpy as np
from numba import njit

HAIRS_PER_CM2 = 5


def grow_hairs(parts, seed):
    """Return roots (k, 3), tips (k, 3) and shades (k,). A hair keeps its place in every pose."""
    hairs = [_hairs(part, np.random.default_rng([seed, i])) for i, part in enumerate(parts)]
    return tuple(np.concatenate(column) for column in zip(*hairs, strict=True))


def _hairs(part, rng):
    axis = part.end - part.start
    length = np.linalg.norm(axis)
    axis = axis / length
    side = np.cross(axis, part.thin_axis)
    side /= np.linalg.norm(side) + 1e-9
    count = int(HAIRS_PER_CM2 * np.pi * sum(part.radii) * (12 + sum(part.radii))) * (part.fur > 0)
    along, turn, shade, reach = rng.random((4, count))
    # A third of the hairs go to the round ends.
    cap = np.clip(6 * np.abs(along - 0.5) - 2, 0, 1) * np.sign(along - 0.5)
    along = np.clip(1.5 * along - 0.25, 0, 1)
    ring = np.outer(np.cos(2 * np.pi * turn), side)
    ring += np.outer(part.thickness * np.sin(2 * np.pi * turn), np.cross(side, axis))
    out = ring * np.sqrt(1 - cap**2)[:, None] + np.outer(cap, axis)
    radius = np.interp(along, (0, 1), part.radii)[:, None]
    roots = part.start + np.outer(along * length, axis) + radius * out
    tuft = np.sin(19 * along + 5 * np.sin(44 * turn)) * np.sin(69 * turn + 3 * np.sin(23 * along))
    lie = axis + 0.22 * out + (0, -0.3, 0) + np.outer(0.15 * tuft, side)
    lie += rng.normal(0, 0.09, (count, 3))
    return (
        roots,
        roots + lie * (part.fur * (0.5 + 0.6 * reach))[:, None],
        0.8 + 0.42 * shade + 0.07 * tuft,
    )


@njit(cache=True)
def draw_hairs(skin, depth, roots, tips, shades, slack):
    """Paint hairs over premultiplied RGBA skin, each in the colour found at its root."""
    coat = skin.copy()
    height, width = depth.shape
    for k in range(len(roots)):
        column, row = round(roots[k, 0]), round(roots[k, 1])
        if not (0 <= row < height and 0 <= column < width) or skin[row, column, 3] == 0:
            continue
        if depth[row, column] > roots[k, 2] + slack:
            continue
        steps = int(np.hypot(tips[k, 0] - roots[k, 0], tips[k, 1] - roots[k, 1])) + 1
        for step in range(steps):
            share = step / steps
            x = round(roots[k, 0] + share * (tips[k, 0] - roots[k, 0]))
            y = round(roots[k, 1] + share * (tips[k, 1] - roots[k, 1]))
            if 0 <= y < height and 0 <= x < width and depth[y, x] < roots[k, 2] + 2 * slack:
                for channel in range(4):
                    hair = skin[row, column, channel] * (shades[k] if channel < 3 else 1.0)
                    coat[y, x, channel] += (0.75 - 0.45 * share) * (hair - coat[y, x, channel])
    return coat
