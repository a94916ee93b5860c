"""The attachments that a rig spec's skins declare."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from ..kinds import BOOLEAN, COLOUR, NAME, NUMBER, NUMBERS, POINT, SIZE, choice, integer
from ..node import Node, Schema
from ..spine import ATTACHMENT_TYPES, Json, split_bindings
from .bones import Bones
from .generators import Window, read_hull, ribbon, ring
from .geometry import GEOMETRY_FIELDS, MAX_VERTICES, read_vertices
from .images import Images

TEXTURE = {"width": NUMBER, "height": NUMBER, "path": NAME}
REGION = {**dict.fromkeys(("x", "y", "rotation", "scaleX", "scaleY"), NUMBER), "color": COLOUR}
MESH_TAIL = {"edges": NUMBERS, "color": COLOUR}
MESH_FIELDS = ("type", "image", "sequence", "generator", *TEXTURE, *MESH_TAIL)
CLIPPING = {"end": NAME, "convex": BOOLEAN, "inverse": BOOLEAN}
POLYGONS: dict[str, Schema] = {
    "boundingbox": {},
    "clipping": CLIPPING,
    "path": {"closed": BOOLEAN, "constantSpeed": BOOLEAN, "lengths": NUMBERS},
}
SPOT = {**dict.fromkeys(("x", "y", "rotation"), NUMBER), "color": COLOUR}
LINK = {"source": NAME, "skin": NAME, "slot": NAME, "timelines": BOOLEAN, "color": COLOUR}
MAX_IMAGES = 10_000  # of a sequence
SEQUENCE = {
    "count": integer(1, MAX_IMAGES),
    "start": integer(0, MAX_IMAGES),
    "digits": integer(0, 9),
    "setup": integer(0, MAX_IMAGES),
}


def read_generator(node: Node, default: str = "") -> str:
    """Read a mesh generator's `kind`, telling apart what rigc lacks from what does not exist."""
    if node.data.get("kind") == "contour":
        raise node.error('"contour" is not implemented. Use one of ring, ribbon.', "kind")
    known = choice(("ring", "ribbon"))
    return node.get("kind", known, default) or node.need("kind", known)


def _sequence(node: Node) -> tuple[Json, list[str]]:
    """Return a sequence's fields, and the number that ends each of its images' names."""
    node.allow(*SEQUENCE)
    count, fields = node.need("count", SEQUENCE["count"]), node.take(SEQUENCE)
    first, digits = fields.get("start", 1), fields.get("digits", 0)
    return fields, [str(first + index).zfill(digits) for index in range(count)]


@dataclass(frozen=True)
class Attachment:
    node: Node
    json: Json
    mesh_kind: str | None = None  # authored, ring or ribbon

    @property
    def vertex_count(self) -> int:
        return self.json.get("vertexCount") or len(self.json.get("uvs", ())) // 2

    @cached_property
    def deform_starts(self) -> Sequence[int]:
        """Where each vertex starts in a deform array. The last entry is the array's length."""
        vertices = self.json["vertices"]
        if len(vertices) == 2 * self.vertex_count:
            return range(0, len(vertices) + 1, 2)
        return [0, *accumulate(2 * len(vertex) for vertex in split_bindings(vertices) or ())]


@dataclass(frozen=True)
class AttachmentReader:
    bones: Bones
    slots: Collection[str]
    images: Images
    folder: Path

    def read(self, node: Node, placeholder: str, slot_bone: str) -> Attachment:
        kind = node.get("type", choice(ATTACHMENT_TYPES), "region")
        if kind == "region":
            return Attachment(node, self._region(node, placeholder))
        if kind == "mesh":
            return self._mesh(node, placeholder, slot_bone)
        if kind == "linkedmesh":
            node.allow("type", "image", "sequence", *TEXTURE, *LINK)
            node.require("source", "the name of the mesh whose shape it takes")
            return Attachment(
                node, {"type": kind} | self._texture(node, placeholder) | node.take(LINK)
            )
        if kind == "point":
            node.allow("type", *SPOT)
            return Attachment(node, {"type": kind} | node.take(SPOT))
        return Attachment(node, self._polygon(node, kind))

    def _texture(self, node: Node, placeholder: str) -> Json:
        """Return width, height and path, as far as they are stated or the picture tells."""
        texture, region = node.take(TEXTURE), placeholder
        numbers = [""]
        if node.has("sequence"):
            texture["sequence"], numbers = _sequence(node.child("sequence"))
        if node.has("image"):
            path = self.folder / node.need("image", NAME).replace("\\", "/")
            files = [path.parent / f"{path.stem}{number}{path.suffix}" for number in numbers]
            regions = [self.images.add_image(file, node) for file in files]
            region = regions[0].removesuffix(numbers[0])
            if region != placeholder:
                texture.setdefault("path", region)
        else:
            region = texture.get("path", region)
        if size := self.images.sizes.get(region + numbers[0]):
            texture = {"width": size[0], "height": size[1]} | texture
        return texture

    def _region(self, node: Node, placeholder: str) -> Json:
        node.allow("type", "image", "sequence", *TEXTURE, *REGION)
        texture = self._texture(node, placeholder)
        if "width" not in texture or "height" not in texture:
            raise node.error('has no size. Give it an "image", or "width" and "height".')
        return texture | node.take(REGION)

    def _mesh(self, node: Node, placeholder: str, slot_bone: str) -> Attachment:
        texture = self._texture(node, placeholder)
        if node.has("generator"):
            for key in ("uvs", "triangles", "vertices", "weights"):
                node.one_of("generator", key)
            node.allow(*MESH_FIELDS)
            mesh, kind = self._generated(node.child("generator"), slot_bone)
            # The window, not the picture, gives a generated mesh its size.
            texture |= {side: mesh[side] for side in ("width", "height") if not node.has(side)}
        else:
            node.allow(*MESH_FIELDS, "uvs", "triangles", "hull", *GEOMETRY_FIELDS)
            mesh, kind = self._authored(node), "authored"
        return Attachment(node, mesh | texture | node.take(MESH_TAIL), kind)

    def _authored(self, node: Node) -> Json:
        uvs = node.need("uvs", NUMBERS)
        if not uvs or len(uvs) % 2:
            raise node.error(f"has {len(uvs)} numbers; write a u, v pair per vertex.", "uvs")
        return {
            "type": "mesh",
            "uvs": uvs,
            "triangles": node.need("triangles", NUMBERS),
            "vertices": read_vertices(node, len(uvs) // 2, self.bones),
            "hull": node.get("hull", integer(0), 0),
            "width": 0,
            "height": 0,
        }

    def _generated(self, node: Node, slot_bone: str) -> tuple[Json, str]:
        kind = read_generator(node)
        width, height = node.need("size", SIZE)
        centre = self.bones.world[slot_bone]
        window = Window((width, height), (centre.x - width / 2, centre.y + height / 2), slot_bone)
        if kind == "ribbon":
            node.allow("kind", "size", "rows", "chain")
            shape = ribbon(node, window, self.bones)
        else:
            node.allow("kind", "size", "hull", "center", "inner", "controls", "bias")
            hull, controls = read_hull(node, "hull"), self.bones.resolve_all(node, "controls")
            shape = ring(node, window, self.bones, hull, node.need("center", POINT), controls)
        return shape.to_mesh(window, self.bones, node), kind

    def _polygon(self, node: Node, kind: str) -> Json:
        head = POLYGONS[kind]
        node.allow("type", "vertexCount", "color", *GEOMETRY_FIELDS, *head)
        if "end" in head and node.has("end"):
            node.resolve("end", "slot", self.slots)
        if kind == "path":
            node.require("lengths", "the distance along the path to the end of each curve")
        count = node.need("vertexCount", integer(6 if kind == "path" else 3, MAX_VERTICES))
        return {
            "type": kind,
            **node.take(head),
            "vertexCount": count,
            "vertices": read_vertices(node, count, self.bones),
            **node.take({"color": COLOUR}),
        }
