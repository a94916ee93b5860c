"""Ray-march a figure's distance field, in camera space: pixels, with z towards the camera.

Loops stand in for operations on slices, which take seconds to compile.
"""

import numpy as np
from numba import njit

# Columns of the table of parts.
START, END, RADII, THIN_AXIS, THICKNESS, BLEND, MATERIAL = 0, 3, 6, 8, 11, 12, 13
TILE = 12  # pixels a side that share one list of nearby parts
NOWHERE = -1e6


@njit(cache=True, fastmath=True, inline="always")
def _part_distance(parts, i, x, y, z):
    px, py, pz = x - parts[i, START], y - parts[i, START + 1], z - parts[i, START + 2]
    dx = parts[i, END] - parts[i, START]
    dy = parts[i, END + 1] - parts[i, START + 1]
    dz = parts[i, END + 2] - parts[i, START + 2]
    along = min(max((px * dx + py * dy + pz * dz) / (dx * dx + dy * dy + dz * dz), 0.0), 1.0)
    px, py, pz = px - along * dx, py - along * dy, pz - along * dz
    across = px * parts[i, THIN_AXIS] + py * parts[i, THIN_AXIS + 1] + pz * parts[i, THIN_AXIS + 2]
    plain = px * px + py * py + pz * pz + 1e-9
    squeezed = np.sqrt(plain + across * across * (1 / parts[i, THICKNESS] ** 2 - 1))
    radius = parts[i, RADII] + along * (parts[i, RADII + 1] - parts[i, RADII])
    return (squeezed - radius) * np.sqrt(plain) / squeezed


@njit(cache=True, fastmath=True)
def _distance(parts, x, y, z):
    nearest = 1e6
    for i in range(len(parts)):
        distance = _part_distance(parts, i, x, y, z)
        overlap = max(parts[i, BLEND] - abs(distance - nearest), 0.0)
        nearest = min(nearest, distance) - overlap * overlap / (4 * parts[i, BLEND])
    return nearest


@njit(cache=True, fastmath=True)
def _tile_parts(parts, flat, near, x, y):
    """The parts that rays near this pixel can meet, and the depths between which they lie.

    `flat` is the parts pressed onto the picture, and `near` is room for those returned.
    """
    count, front, back = 0, NOWHERE, -NOWHERE
    for i in range(len(parts)):
        if _part_distance(flat, i, x, y, 0.0) < TILE + parts[i, BLEND]:
            for column in range(parts.shape[1]):
                near[count, column] = parts[i, column]
            count += 1
            reach = max(parts[i, RADII], parts[i, RADII + 1]) + parts[i, BLEND]
            front = max(front, parts[i, START + 2] + reach, parts[i, END + 2] + reach)
            back = min(back, parts[i, START + 2] - reach, parts[i, END + 2] - reach)
    return near[:count], front, back


def march(parts, height, width):
    """Return the depth of the surface at each pixel, or NOWHERE."""
    flat, depth = parts.copy(), np.full((height, width), NOWHERE)
    flat[:, START + 2] = flat[:, END + 2] = 0
    flat[:, END] += 1e-3
    flat[:, THICKNESS] = 1
    _march(parts, flat, np.empty_like(parts), depth)
    return depth


@njit(cache=True, fastmath=True)
def _march(parts, flat, room, depth):
    height, width = depth.shape
    for top in range(0, height, TILE):
        for left in range(0, width, TILE):
            near, front, back = _tile_parts(parts, flat, room, left + TILE / 2, top + TILE / 2)
            for y in range(top, min(top + TILE, height)):
                for x in range(left, min(left + TILE, width)):
                    z = front
                    while z > back:
                        distance = _distance(near, x, y, z)
                        z -= distance
                        if distance < 0.3:
                            depth[y, x] = z
                            break


def nearest_parts(parts, points):
    """Return the index of the part whose surface is nearest to each point: (k,)."""
    distances = np.empty((len(points), len(parts)))
    _measure(parts, points, distances)
    return distances.argmin(axis=1)


@njit(cache=True, fastmath=True)
def _measure(parts, points, distances):
    for k in range(len(points)):
        for i in range(len(parts)):
            distances[k, i] = _part_distance(parts, i, points[k, 0], points[k, 1], points[k, 2])


def surface(parts, points, sun, reach):
    """Return the normal (k, 3), material (k, 4), sunlight (k,) and open sky (k,) at points."""
    normals, materials = np.zeros((len(points), 3)), np.zeros((len(points), 4))
    sunlight, sky = np.ones(len(points)), np.ones(len(points))
    _survey(parts, points, sun, float(reach), normals, materials, sunlight, sky)
    return normals, materials, sunlight, sky


@njit(cache=True, fastmath=True)
def _survey(parts, points, sun, reach, normals, materials, sunlight, sky):
    for k in range(len(points)):
        x, y, z = points[k, 0], points[k, 1], points[k, 2]
        here = _distance(parts, x, y, z)
        nx = _distance(parts, x + 0.5, y, z) - here
        ny = _distance(parts, x, y + 0.5, z) - here
        nz = _distance(parts, x, y, z + 0.5) - here
        size = np.sqrt(nx * nx + ny * ny + nz * nz) + 1e-9
        nx, ny, nz = nx / size, ny / size, nz / size
        normals[k, 0], normals[k, 1], normals[k, 2] = nx, ny, nz
        sky[k] = _distance(parts, x + nx * reach, y + ny * reach, z + nz * reach) / reach
        for far in (0.6 * reach, 1.5 * reach, 3 * reach, 5 * reach):
            clear = _distance(parts, x + sun[0] * far, y + sun[1] * far, z + sun[2] * far)
            sunlight[k] = min(sunlight[k], 0.4 + 2.2 * clear / far)
        _mix_materials(parts, x, y, z, materials[k])


@njit(cache=True, fastmath=True)
def _mix_materials(parts, x, y, z, material):
    nearest = 1e6
    for i in range(len(parts)):
        distance = _part_distance(parts, i, x, y, z)
        share = min(max(0.5 + (nearest - distance) / parts[i, BLEND], 0.0), 1.0)
        nearest = min(nearest, distance)
        for channel in range(4):
            material[channel] += share * (parts[i, MATERIAL + channel] - material[channel])
