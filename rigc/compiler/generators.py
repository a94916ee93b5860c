"""Ring and ribbon meshes, made in a window of part pixels with y down."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise
from math import atan2, degrees, hypot, isclose, tau

from ..errors import show
from ..kinds import NUMBER, POINT, accepting, integer, is_number, list_of
from ..node import Node
from ..spine import TICK, Json
from .bones import Bones
from .text import rounded
from .transforms import Point, direction

MAX_OUTLINE = 4096  # hull points of a ring, or rows of a ribbon
MIN_HULL = 6
INNER = accepting(lambda value: is_number(value) and 0 < value < 1, "a number between 0 and 1")

Weights = list[tuple[str, float]]


@dataclass(frozen=True)
class Window:
    """Where a generated mesh lies, and the slot bone that holds it."""

    size: Point
    top_left: Point  # in the world
    anchor: str

    def to_world(self, point: Point) -> Point:
        return self.top_left[0] + point[0], self.top_left[1] - point[1]


@dataclass(frozen=True)
class Shape:
    kind: str
    points: list[Point]
    weights: list[Weights]
    triangles: list[int]
    hull: int

    def to_mesh(self, window: Window, bones: Bones, node: Node) -> Json:
        used = dict.fromkeys(bone for weights in self.weights for bone, _ in weights)
        spaces = {bone: bones.into(bone, node) for bone in used}
        uvs: list[float] = []
        vertices: list[float] = []
        for (x, y), weights in zip(self.points, self.weights, strict=True):
            x, y = rounded(x), rounded(y)
            uvs += x / window.size[0], y / window.size[1]
            bound = [(bone, weight) for bone, weight in weights if rounded(weight) > 0]
            vertices.append(len(bound))
            for bone, weight in bound:
                vertices += bones.index[bone], *spaces[bone].move(*window.to_world((x, y))), weight
        return {
            "type": "mesh",
            "uvs": uvs,
            "triangles": self.triangles,
            "vertices": vertices,
            "hull": self.hull,
            "width": window.size[0],
            "height": window.size[1],
        }


def smoothstep(t: float) -> float:
    t = min(max(t, 0), 1)
    return t * t * (3 - 2 * t)


def ribbon(node: Node, window: Window, bones: Bones) -> Shape:
    rows = node.need("rows", integer(3, MAX_OUTLINE))
    knots = [window.anchor, *bones.resolve_all(node, "chain")]
    width, height = window.size
    heights = [height * row / (rows - 1) for row in range(rows)]
    weights = []
    for row in range(rows):
        along = (len(knots) - 1) * row / (rows - 1)
        knot = min(int(along), len(knots) - 2)
        share = rounded(along - knot)
        weights.append([(knots[knot], 1 - share), (knots[knot + 1], share)])
    triangles: list[int] = []
    for left in range(rows - 1):
        right = 2 * rows - 1 - left
        triangles += left, left + 1, right - 1, left, right - 1, right
    points = [(0.0, y) for y in heights] + [(width, y) for y in reversed(heights)]
    return Shape("ribbon", points, weights + weights[::-1], triangles, 2 * rows)


def read_hull(node: Node, key: str, origin: Point = (0, 0)) -> list[Point]:
    hull = node.need(key, list_of(POINT, at_least=MIN_HULL))
    if len(hull) > MAX_OUTLINE:
        raise node.error(f"has {len(hull):,} points; the limit is {MAX_OUTLINE:,}.", key)
    return [(x - origin[0], y - origin[1]) for x, y in hull]


def ring(
    node: Node, window: Window, bones: Bones, hull: list[Point], centre: Point, controls: list[str]
) -> Shape:
    inner = node.need("inner", INNER)
    _check_hull(node, hull, centre, window.size)
    cx, cy = centre
    border = [_ray_exit(centre, point, window.size) for point in hull]
    core = [(cx + inner * (x - cx), cy + inner * (y - cy)) for x, y in hull] + [centre]
    bias = _read_bias(node)
    spokes = _spokes(node, controls, window.to_world(centre), bones)
    weights: list[Weights] = [[(window.anchor, 1.0)]] * (2 * len(hull))
    for (x, y), share in zip(core, [1 - smoothstep(inner)] * len(hull) + [1], strict=True):
        if bias:
            (nx, ny), (start, end) = bias
            share *= smoothstep(((x - cx) * nx + (y - cy) * ny - start) / (end - start))
        share = rounded(share)
        split = _split(spokes, degrees(atan2(y - cy, x - cx)) % 360)
        weights.append([(window.anchor, 1 - share), *((b, share * part) for b, part in split)])
    return Shape("ring", border + hull + core, weights, _ring_triangles(len(hull)), len(hull))


def _check_hull(node: Node, hull: list[Point], centre: Point, size: Point) -> None:
    for index, (x, y) in enumerate(hull):
        if not (0 <= x <= size[0] and 0 <= y <= size[1]):
            raise node.error(
                f"hull point {index} is at {show([x, y])} in the part, outside its "
                f"{size[0]}x{size[1]} window. Move it inside, or enlarge the window."
            )
    rays = [(x - centre[0], y - centre[1]) for x, y in hull]
    turns = [
        atan2(ax * by - ay * bx, ax * bx + ay * by)
        for (ax, ay), (bx, by) in pairwise([*rays, rays[0]])
    ]
    one_way = min(turns) >= 0 or max(turns) <= 0
    if not (one_way and isclose(abs(sum(turns)), tau) and min(hypot(*r) for r in rays) > TICK):
        raise node.error(
            f"the hull is not star-shaped about its center, {show(list(centre))} in the part. "
            "List its points in order, and put the center where it sees all of them."
        )


def _ray_exit(centre: Point, through: Point, size: Point) -> Point:
    steps = [through[axis] - centre[axis] for axis in (0, 1)]
    reach = min(
        ((size[axis] if step > 0 else 0) - centre[axis]) / step
        for axis, step in enumerate(steps)
        if step
    )
    return centre[0] + reach * steps[0], centre[1] + reach * steps[1]


def _read_bias(node: Node) -> tuple[Point, Point] | None:
    """Return the direction along which the share ramps up, and the ramp's two ends."""
    if not node.has("bias"):
        return None
    bias = node.child("bias")
    bias.allow("axis_deg", "ramp")
    start, end = bias.need("ramp", POINT)
    if end <= start:
        raise bias.error(f"found {show([start, end])}; write the smaller distance first.", "ramp")
    return direction(bias.need("axis_deg", NUMBER) + 90), (start, end)


def _spokes(
    node: Node, controls: list[str], centre: Point, bones: Bones
) -> list[tuple[float, str]]:
    """Return the controls with their screen angles about the centre, in ascending order."""
    if len(controls) == 1:
        return [(0, controls[0])]
    spokes = []
    for name in controls:
        bones.into(name, node)
        dx, dy = bones.world[name].x - centre[0], centre[1] - bones.world[name].y
        if hypot(dx, dy) < TICK:
            raise node.error(
                f"control {show(name)} is on the center, so it has no side to control. Move it."
            )
        spokes.append((rounded(degrees(atan2(dy, dx))) % 360, name))
    spokes.sort()
    for (angle, name), (next_angle, next_name) in pairwise(spokes):
        if angle == next_angle:
            raise node.error(
                f"controls {show(name)} and {show(next_name)} are both at {angle} degrees from "
                "the center. Move one, or drop it."
            )
    return spokes


def _split(spokes: list[tuple[float, str]], angle: float) -> Weights:
    if len(spokes) == 1:
        return [(spokes[0][1], 1)]
    after = bisect_right(spokes, angle, key=lambda spoke: spoke[0])
    (start, earlier), (end, later) = spokes[after - 1], spokes[after % len(spokes)]
    share = smoothstep((angle - start) % 360 / ((end - start) % 360))
    return [(earlier, 1 - share), (later, share)]


def _ring_triangles(count: int) -> list[int]:
    neighbours = [(i, (i + 1) % count) for i in range(count)]
    triangles: list[int] = []
    for outer, inner in ((0, count), (count, 2 * count)):
        for i, j in neighbours:
            triangles += outer + i, outer + j, inner + j, outer + i, inner + j, inner + i
    for i, j in neighbours:
        triangles += 2 * count + i, 2 * count + j, 3 * count
    return triangles
