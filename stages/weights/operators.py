"""The discrete Laplacian and mass of a triangle mesh."""

import numpy as np
from scipy import sparse

from ..geometry.arrays import Floats, Points, Triangles
from ..geometry.mesh import signed_areas

FLATTEST = 1e-5  # a triangle's area over its longest edge squared, below which it is degenerate
SLACK = 0.05  # the stiffness that holds a degenerate triangle's corners together


def laplacian_and_mass(vertices: Points, triangles: Triangles) -> tuple[sparse.csr_array, Floats]:
    """Return the positive semi-definite cotangent Laplacian (n, n) and the lumped mass (n,).

    Mass is the mixed Voronoi area, as in libigl's `bbw`. A triangle with no area acts as a stiff
    spring, so repeated points and slivers follow their neighbours.
    """
    corners = vertices[triangles]
    squares = ((corners[:, [1, 2, 0]] - corners[:, [2, 0, 1]]) ** 2).sum(axis=2)  # opposite edges
    areas = np.abs(signed_areas(vertices, triangles))[:, None]
    longest = squares.max(axis=1, keepdims=True)
    longest = np.maximum(longest, FLATTEST**2 * longest.mean() or 1.0)
    degenerate = areas < FLATTEST * longest
    cotangents = (squares.sum(axis=1, keepdims=True) - 2 * squares) / (
        4 * np.maximum(areas, FLATTEST * longest)
    )
    masses = np.where(degenerate, SLACK * longest, _voronoi_areas(cotangents, squares, areas))
    count = len(vertices)
    ends = triangles[:, [1, 2, 0]].ravel(), triangles[:, [2, 0, 1]].ravel()
    half = sparse.csr_array(((cotangents / 2 + SLACK * degenerate).ravel(), ends), (count, count))
    springs = half + half.T
    laplacian = sparse.diags_array(springs.sum(axis=1), format="csr") - springs
    return laplacian, np.bincount(triangles.ravel(), masses.ravel(), count).astype(float)


def _voronoi_areas(cotangents: Floats, squares: Floats, areas: Floats) -> Floats:
    """Return each corner's share of its triangle: (t, 3). An obtuse corner takes half."""
    sides = cotangents * squares / 8
    obtuse = cotangents < 0
    return np.where(
        obtuse.any(axis=1, keepdims=True),
        areas * np.where(obtuse, 0.5, 0.25),
        sides.sum(axis=1, keepdims=True) - sides,
    )


def bending_energy(laplacian: sparse.csr_array, mass: Floats) -> sparse.csr_array:
    """Return L M⁻¹ L."""
    return laplacian @ (sparse.diags_array(1 / mass, format="csr") @ laplacian)
