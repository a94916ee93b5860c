"""Placements of a chain that the joint model does not know, by its role and the outline's tips."""

import numpy as np

from ..geometry.arrays import Floats
from ..model.chains import Chain
from .axis import Branch, Route
from .figure import points_of, unit
from .proportion import hung_route, shares_of
from .scene import Joints, Placement, Scene

TRUNK = 0.6  # radii: a route has left the trunk where it gets thinner than this for good
SLIGHT = 0.08  # sizes that a branch must stand out to be a limb


def guessed_placements(scene: Scene, chain: Chain, fixed: Joints) -> list[Placement]:
    """Return one placement for each tip that the chain may end at, best first."""
    figure, first = scene.figure, chain.joints[0]
    if chain.role == "trunk":
        ends = dict(zip((first, chain.tip), trunk_ends(scene), strict=True)) | fixed
        return [_placement(chain, ends, 0)]
    station = fixed.get(first, station_of(scene, chain, fixed))
    routes: list[Route] = [b for b in scene.axis.branches if b.reach > SLIGHT * figure.size]
    if chain.tip in fixed:
        routes = [scene.axis.route_to(fixed[chain.tip])]
    elif scene.is_axial(chain) or chain.name not in scene.plan.limbs:  # a head need not stand out
        routes.append(
            scene.axis.route_to(figure.pixels[np.argmax(figure.pixels @ _way(scene, chain))])
        )
    found = []
    for route in routes:
        gate = route.points[route.gate(TRUNK * figure.radius)]
        top = (
            station + 0.5 * (gate - station) + 0.4 * figure.depth_at(gate) * unit(route.tip - gate)
        )
        anchors = {
            first: figure.pull_inside(top, 0.3 * figure.radius),
            chain.tip: route.tip,
        } | fixed
        reach = route.reach / figure.size if isinstance(route, Branch) else 0
        merit = min(4 * reach, 1.5) + _aim(scene, chain, route.tip - station)
        merit -= 2 * float(np.hypot(*(gate - station))) / figure.size
        stops = hung_route(anchors[first], route, figure).stops(shares_of(chain))
        found.append(
            _placement(chain, dict(zip(chain.joints, stops, strict=True)) | anchors, merit)
        )
    return sorted(found, key=lambda placement: -placement.merit)


def _placement(chain: Chain, joints: Joints, merit: float) -> Placement:
    names = tuple(name for name in chain.joints if name in joints)
    return Placement(chain, names, np.array([joints[name] for name in names]), merit)


def _ahead(scene: Scene) -> Floats:
    """Return the way from the trunk's first joint to its tip."""
    if scene.plan.upright:
        return np.array([0.0, -1.0])
    return np.array([scene.forward, 0.0] if scene.forward else [0.0, -1.0])


def trunk_ends(scene: Scene) -> tuple[Floats, Floats]:
    """Return the two ends of the thick of the figure."""
    figure, ahead = scene.figure, _ahead(scene)
    core = points_of(figure.depth > 0.65 * figure.radius)
    depths = figure.depth[figure.depth > 0.65 * figure.radius]
    rear, fore = (core[np.argmax(depths + 0.6 * way * core @ ahead)] for way in (-1, 1))
    spare = max(0.8 * figure.radius - (fore - rear) @ ahead, 0) / 2 * ahead
    return rear - spare, fore + spare


def station_of(scene: Scene, chain: Chain, fixed: Joints) -> Floats:
    """Return the point of its parent that a chain hangs from. Those of one role spread along it.

    Their order is that of their bones, and else the plan's: foremost first, unless the bones say
    that the plan lists them from the rear.
    """
    parent = next(c for c in scene.plan.chains.values() if chain.attach in _bones(c))
    bones = _bones(parent)
    mates = {
        c.pair: bones.index(c.attach) for c in scene.plan.with_role(chain.role) if c.attach in bones
    }
    if len(mates) == 1:
        rearmost = parent.role == "trunk" and mates[chain.pair] == 0 and chain.role != "head"
        rearmost &= len(parent.segments) > 1 or chain.role in ("leg", "tail")
        ends = parent.joints if rearmost else parent.joints[mates[chain.pair] + 1 :]
        return next((fixed[name] for name in ends if name in fixed), fixed[parent.tip])
    listed = list(mates)
    from_rear = mates[listed[0]] < mates[listed[-1]]
    order = sorted(listed if from_rear else listed[::-1], key=mates.__getitem__)
    line = np.array([fixed[name] for name in parent.joints if name in fixed])
    share = order.index(chain.pair) / (len(order) - 1)
    return Route(line, np.zeros(len(line))).stops(np.array([share]))[0]


def _bones(chain: Chain) -> list[str | None]:
    return [*(segment.bone for segment in chain.segments), *[chain.tip] * chain.tip_handle]


def _way(scene: Scene, chain: Chain) -> Floats:
    """Return the way that a chain of this role mostly points, or zero if it may point anywhere."""
    ahead, down = _ahead(scene), np.array([0.0, 1.0])
    ways = {"leg": down, "neck": ahead - 0.3 * down, "head": ahead, "tail": -ahead - 0.3 * down}
    return unit(ways.get(chain.role, np.zeros(2)))


def _aim(scene: Scene, chain: Chain, reach: Floats) -> float:
    """Return the log odds that a chain reaches this way from its station."""
    merit = 0.5
    if (way := _way(scene, chain)).any():
        merit = 3 * float(unit(reach) @ way) - 0.8
    if chain.side:  # the near one stands lower; from the front, it is on the picture's left
        nearer = np.array([0, 0.2] if scene.forward else [-np.sign(scene.figure.scale[0]), 0])
        merit += (1 if chain.side == "near" else -1) * float(reach @ nearer) / scene.figure.size
    return merit
