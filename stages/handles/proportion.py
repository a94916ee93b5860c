"""Placing a chain's joints by their shares of its length."""

from itertools import pairwise

import numpy as np

from ..geometry.arrays import Floats, Points
from ..geometry.mesh import segment_distances
from ..model.chains import Chain, Segment
from .axis import Route, centre_line
from .figure import Stencil, nearest
from .scene import Joints, Scene

BONE = 0.16  # sizes: the length that earns a chain one of its optional bones


def shares_of(chain: Chain) -> Floats:
    """Return how far along the chain each of its joints is, from 0 to 1."""
    ends = np.cumsum([0, *(segment.share for segment in chain.segments)])
    return ends / ends[-1]


def hung_route(top: Floats, route: Route, figure: Stencil) -> Route:
    """Return a route from the trunk as a limb would take it: straight from `top` until clear."""
    start = nearest(route.points, top)
    clear = min(max(route.gate(0.4 * figure.radius), start), (start + len(route.points) - 1) // 2)
    return route.hung_from(top, clear)


def inner_joints(scene: Scene, chain: Chain, joints: Joints) -> Joints:
    """Return the chain's joints that `joints` lacks, on the centre line between those it has.

    A hinge is drawn to where the line bends. Optional joints are left out of a short stretch.
    """
    figure = scene.figure
    found: Joints = {}
    hanging = chain.role == "tail" and not scene.is_axial(chain)  # it may lie over the body
    part = scene.maps.part(chain) if hanging else None
    for start, end in pairwise(k for k, name in enumerate(chain.joints) if name in joints):
        if end - start == 1:
            continue
        ends = joints[chain.joints[start]], joints[chain.joints[end]]
        line = centre_line(figure, *ends, within=None if part is None else part > 0.3)
        segments = _kept(chain.segments[start:end], round(line.length / figure.size / BONE))
        shares = np.cumsum([segment.share for segment in segments])
        names = [segment.start for segment in segments[1:]]
        if hinges := [k for k, segment in enumerate(segments[1:]) if segment.points]:
            k = min(hinges, key=lambda k: abs(shares[k] / shares[-1] - 0.55))
            hinge = {names[k]: line.bend(shares[k] / shares[-1], 0.15)}
            return hinge | inner_joints(scene, chain, joints | hinge) | found
        found |= dict(zip(names, _stops(line, shares[:-1] / shares[-1]), strict=True))
    return found


def _stops(line: Route, shares: Floats) -> Points:
    """Return the points at these shares of the line, each drawn towards where the line curves."""
    ends = np.array([0, *shares, 1])
    for k in range(1, len(ends) - 1):
        tried = ends[k] + np.array([0, -0.15, 0.15, -0.3, 0.3]) * np.diff(ends[k - 1 : k + 2]).min()
        between = line.stops(np.linspace(ends[k - 1], ends[k + 1], 12))[:, None]
        corners = line.stops(tried)
        gaps = [segment_distances(between, corners, end)[0] for end in between[[0, -1]]]
        strays = np.maximum(np.minimum(*gaps).max(axis=0), 1)  # a pixel is the line's own noise
        ends[k] = tried[np.argmin(strays)]
    return line.stops(ends[1:-1])


def _kept(segments: tuple[Segment, ...], count: int) -> list[Segment]:
    optional = [segment for segment in segments[1:] if segment.optional]
    spare = max(count - len(segments) + len(optional), 0)
    return [segment for segment in segments if segment not in optional[spare:]]
