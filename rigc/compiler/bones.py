"""The rig's bones, with the positions and rotations that they take from a manifest."""

from collections.abc import Container

from ..errors import show
from ..kinds import BOOLEAN, COLOUR, NAME, NUMBER, POINT, TEXT, choice, enum, is_number, list_of
from ..node import Node
from ..spine import BONE_NUMBERS, INHERIT_MODES, MAX_ITEMS, Json
from .manifest import Manifest
from .transforms import Affine, Point, angle_of, direction, inherited, world_transform

FLAT = 1e-12  # a smaller determinant has no usable inverse
BONE = {
    "name": NAME,
    "parent": NAME,
    **dict.fromkeys(BONE_NUMBERS, NUMBER),
    "inherit": enum(INHERIT_MODES),
    "skin": BOOLEAN,
    "color": COLOUR,
    "icon": TEXT,
}
POSITION_SOURCES = ("anchor", "slotWindow", "meshCenter")


def new_name(node: Node, kind: str, taken: Container[str]) -> str:
    name = node.need("name", NAME)
    if name in taken:
        raise node.error(f"the {kind} name {show(name)} is declared twice. Rename one.")
    return name


def skin_only(node: Node, kind: str) -> Json:
    """Return the flag of a bone or constraint that names the `skins` which alone have it."""
    if node.has("skins"):
        return {"skin": True}
    if node.data.get("skin"):
        node.warn(
            f"Spine leaves this {kind} out until a skin lists it. "
            'Name those in "skins", unless your own code adds it to one.',
            "skin",
        )
    return {}


class Bones:
    def __init__(self, rig: Node, manifest: Manifest | None) -> None:
        self.json: list[Json] = []
        self.index: dict[str, int] = {}
        self.world: dict[str, Affine] = {}
        self._nodes = rig.items("bones", at_most=MAX_ITEMS)
        for node in self._nodes:
            self._add(node, manifest)
        if not self.json:
            raise rig.error('needs at least one bone. Start with {"name": "root"}.', "bones")

    def resolve(self, node: Node, key: str) -> str:
        return node.resolve(key, "bone", self.index)

    def resolve_all(self, node: Node, key: str) -> list[str]:
        names = node.need(key, list_of(NAME, at_least=1))
        for name in names:
            node.check_known(name, "bone", self.index, key)
        return names

    def into(self, bone: str, node: Node) -> Affine:
        """Return the map from the world into a bone's setup space, which `node` needs."""
        return _invert(self.world[bone], bone, node)

    def _add(self, node: Node, manifest: Manifest | None) -> None:
        node.allow(*BONE, "from", "skins")
        name, bone = new_name(node, "bone", self.index), node.take(BONE)
        parent = Affine()
        if "parent" in bone:
            parent = self._parent(node, bone["parent"])
        if node.has("from"):
            if manifest is None:
                raise node.error("needs a cut manifest. Pass one with --manifest.", "from")
            bone |= _measured(node, bone, parent, manifest)
            bone = {key: bone[key] for key in BONE if key in bone}
        self.index[name] = len(self.json)
        self.world[name] = world_transform(parent, bone)
        self.json.append(bone | skin_only(node, "bone"))

    def _parent(self, node: Node, name: str) -> Affine:
        if name not in self.index and any(each.data.get("name") == name for each in self._nodes):
            raise node.error(
                f"{show(name)} is not listed before this bone. List every parent before its "
                "children; only a root has none.",
                "parent",
            )
        return self.world[self.resolve(node, "parent")]


def _invert(transform: Affine, bone: str, node: Node) -> Affine:
    if not (all(map(is_number, vars(transform).values())) and abs(transform.determinant) > FLAT):
        raise node.error(
            f"bone {show(bone)} is flattened or blown up in the setup pose, so nothing can be "
            "placed in its space. Give it and its parents ordinary scales and shears."
        )
    return transform.inverse()


def _measured(node: Node, bone: Json, parent: Affine, manifest: Manifest) -> Json:
    """Return the x, y and rotation that a bone's `from` stands for."""
    origin, result = node.child("from"), {}
    origin.allow(*POSITION_SOURCES, "rotation")
    parent_name = bone.get("parent", "")
    if source := origin.one_of(*POSITION_SOURCES):
        if "x" in bone or "y" in bone:
            raise node.error(f'has both "x"/"y" and "from.{source}". Keep only one.')
        point = manifest.to_world(_position(origin, source, manifest))
        result["x"], result["y"] = _invert(parent, parent_name, origin).move(*point)
    if origin.has("rotation"):
        if "rotation" in bone:
            raise node.error('has both "rotation" and "from.rotation". Keep only one.')
        heading = direction(-_screen_angle(origin, manifest))
        result["rotation"] = angle_of(
            *_invert(inherited(parent, bone), parent_name, origin).turn(*heading)
        )
    return result


def _position(origin: Node, source: str, manifest: Manifest) -> Point:
    if source == "anchor":
        x, y, *_ = manifest.anchors[origin.resolve(source, "anchor", manifest.anchors)]
        return x, y
    part = manifest.parts[origin.resolve(source, "manifest slot", manifest.parts)]
    if source == "slotWindow":
        return part.centre
    if not part.node.child("mesh").has("center"):
        raise origin.error(
            f'part {show(part.slot)} has no "mesh.center". Add one, or use "slotWindow".', source
        )
    return part.node.child("mesh").need("center", POINT)


def _screen_angle(origin: Node, manifest: Manifest) -> float:
    if origin.need("rotation", choice(("axis", "anchor"))) == "axis":
        if manifest.axis_degrees is None:
            raise origin.error(f'{manifest.node.source.path} has no "axis". Add one.', "rotation")
        return manifest.axis_degrees
    name = origin.resolve("anchor", "anchor", manifest.anchors)
    if len(manifest.anchors[name]) < 3:
        raise origin.error(
            f"anchor {show(name)} has no facing. Write it as [x, y, degrees].", "rotation"
        )
    return manifest.anchors[name][2]
