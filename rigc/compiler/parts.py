"""The attachments that a cut manifest's parts become."""

from math import hypot

from ..errors import show
from ..kinds import POINT, choice
from ..node import Node
from ..png import read_png_header
from ..spine import TICK, Json
from .attachments import Attachment, read_generator
from .bones import Bones
from .generators import Window, read_hull, ribbon, ring
from .images import Images
from .manifest import Manifest, Part
from .text import rounded
from .transforms import angle_of

RING_FIELDS = ("kind", "hull", "center", "inner", "control_bones", "control_bone", "bias")
REGION_DEFAULTS = {"x": 0, "y": 0, "rotation": 0, "scaleX": 1, "scaleY": 1}


def part_attachments(
    part: Part, manifest: Manifest, slot_bone: str, bones: Bones, images: Images
) -> dict[str, Attachment]:
    """Return one attachment per state, by the name of its picture. All share one geometry."""
    names = []
    for path in part.images:
        before = len(images.sizes)
        names.append(images.add_image(path, part.node))
        if len(images.sizes) == before:
            raise part.node.error(f"the name {show(names[-1])} is used twice. Rename {path}.")
        png = read_png_header(path)
        if (png.width, png.height) != part.size:
            raise part.node.error(
                f"{path} is {png.width}x{png.height}, but the part's window is "
                f'{part.size[0]}x{part.size[1]}. Correct "size", or export the picture again.'
            )
    if not names:
        return {}
    if part.node.has("mesh"):
        attachment = _mesh(part, manifest, slot_bone, bones)
    else:
        attachment = Attachment(part.node, _region(part, manifest, slot_bone, bones))
    return dict.fromkeys(names, attachment)


def _region(part: Part, manifest: Manifest, slot_bone: str, bones: Bones) -> Json:
    """Undo the bone's setup transform, so that the part lies as it does in the picture."""
    undo = bones.into(slot_bone, part.node)
    if abs(undo.a * undo.b + undo.c * undo.d) > TICK * abs(undo.determinant):
        part.node.warn(
            f"bone {show(slot_bone)} is skewed in the setup pose, which a region cannot undo. "
            "Give it and its parents even scales and no shear."
        )
    x, y = undo.move(*manifest.to_world(part.centre))
    scale = hypot(undo.a, undo.c)
    values = (x, y, angle_of(undo.a, undo.c), scale, undo.determinant / scale)
    placement = {
        key: value
        for (key, default), value in zip(REGION_DEFAULTS.items(), values, strict=True)
        if rounded(value) != default
    }
    return {"width": part.size[0], "height": part.size[1], **placement}


def _mesh(part: Part, manifest: Manifest, slot_bone: str, bones: Bones) -> Attachment:
    node = part.node.child("mesh")
    if part.offset == (0, 0) and part.size == manifest.size:
        raise node.error(
            "this part covers the whole crop, so it is the base plate and cannot be a mesh. "
            'Cut it to a smaller "size", or remove "mesh".'
        )
    window = Window(part.size, manifest.to_world(part.offset), slot_bone)
    if read_generator(node, default="ring") == "ribbon":
        node.allow("kind", "rows", "chain")
        shape = ribbon(node, window, bones)
    else:
        node.allow(*RING_FIELDS)
        node.need("hull", choice(("polygon",)))
        x, y = node.need("center", POINT)
        hull = read_hull(part.node, "polygon", part.offset)
        centre = x - part.offset[0], y - part.offset[1]
        shape = ring(node, window, bones, hull, centre, _controls(node, bones))
    return Attachment(node, shape.to_mesh(window, bones, node), shape.kind)


def _controls(node: Node, bones: Bones) -> list[str]:
    if node.has("control_bone") and not node.has("control_bones"):
        return [bones.resolve(node, "control_bone")]
    return bones.resolve_all(node, "control_bones")
