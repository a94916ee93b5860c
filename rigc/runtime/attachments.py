"""What a slot can show. Attachments are read when first shown, so idle ones cost nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..atlas import Atlas, Region
from ..errors import show
from ..kinds import BOOLEAN, NUMBER, NUMBERS, TEXT, integer
from ..node import Node
from ..spine import (
    ATTACHMENT_TYPES,
)
from .draws import Points, Triangles
from .frames import turn
from .geometry import MAX_VERTICES, Geometry, read_geometry
from .reading import find, read_choice, read_colour, reference

MAX_SEQUENCE = 1_000_000
MAX_DIGITS = 32
# A region's corners in its own image, in Spine's order: from the bottom left, clockwise.
CORNERS = np.array([[0.0, 1], [0, 0], [1, 0], [1, 1]])
QUAD = np.array([[0, 1, 2], [2, 3, 0]], dtype=np.intp)

Address = tuple[str, str, str]  # skin, slot, placeholder


class Look(NamedTuple):
    """An attachment with one image of its sequence."""

    geometry: Geometry
    uvs: Points
    triangles: Triangles
    page: str


@dataclass
class Picture:
    """A region, or a mesh (which has a `shape` whose uvs are still those of the loose image)."""

    node: Node
    name: str
    keyed_as: Address  # Where the deform and sequence keys that it follows are filed.
    shape: Look | None
    colour: tuple[float, ...]
    count: int
    setup_index: int
    looks: dict[int, Look] = field(default_factory=dict)


@dataclass(frozen=True)
class Clipper:
    geometry: Geometry
    keyed_as: Address
    end: str | None  # the last slot that it clips
    convex: bool
    inverse: bool


@dataclass(frozen=True)
class Route:
    """A path. `ends` are its curves' stated distances, unless it has a constant speed."""

    geometry: Geometry
    keyed_as: Address
    closed: bool
    ends: list[float] | None


Attachment = Picture | Clipper | Route


class Wardrobe:
    """The skins, of which one is worn over the default."""

    def __init__(
        self, skins: Mapping[str, Node], worn: str | None, atlas: Atlas | None, bone_count: int
    ) -> None:
        self._skins = {name: skin.child("attachments") for name, skin in skins.items()}
        self._worn = [name for name in (worn or "default", "default") if name in skins]
        self._atlas, self._bone_count = atlas, bone_count
        self._pages = {page.name: page for page in atlas.pages} if atlas else {}
        self._found: dict[tuple[str, str], Attachment | None] = {}
        self._meshes: dict[Address, Look] = {}

    def find(self, slot: str, placeholder: str) -> Attachment | None:
        """Return None where the worn skins have nothing, or nothing that affects the picture."""
        if (slot, placeholder) not in self._found:
            skins = [name for name in self._worn if self._skins[name].child(slot).has(placeholder)]
            found = self._read((skins[0], slot, placeholder)) if skins else None
            self._found[slot, placeholder] = found
        return self._found[slot, placeholder]

    def look(self, picture: Picture, index: int) -> Look:
        if index not in picture.looks:
            region = self._region(picture, index)
            shape = picture.shape or _quad(picture.node, region)
            uvs = _on_page(shape.uvs, region) / self._page_size(region, picture.node)
            picture.looks[index] = shape._replace(uvs=uvs, page=region.page)
        return picture.looks[index]

    def _fields(self, address: Address) -> Node:
        skin, slot, placeholder = address
        return self._skins[skin].child(slot).child(placeholder)

    def _read(self, address: Address) -> Attachment | None:
        node = self._fields(address)
        kind, shape = read_choice(node, "type", ATTACHMENT_TYPES, "region"), None
        if kind == "path":
            return _read_route(node, address, self._bone_count)
        if kind == "clipping":
            count = node.need("vertexCount", integer(3, MAX_VERTICES))
            geometry = read_geometry(node, count, self._bone_count)
            end = node.get("end", TEXT, "") or None
            return Clipper(
                geometry,
                address,
                end,
                node.get("convex", BOOLEAN, False),
                node.get("inverse", BOOLEAN, False),
            )
        name = node.get("name", TEXT, address[2])
        if kind == "linkedmesh" or (kind == "mesh" and node.has("source")):
            source = self._source(node, address[1])
            shape, address = (
                self._mesh(source),
                source if node.get("timelines", BOOLEAN, True) else address,
            )
        elif kind == "mesh":
            shape = self._mesh(address)
        elif kind != "region":
            return None
        sequence = node.child("sequence")
        count = sequence.get("count", integer(1, MAX_SEQUENCE), 1)
        setup_index = sequence.get("setup", integer(0, MAX_SEQUENCE), 0)
        colour = read_colour(node, "color", "ffffff")
        return Picture(node, name, address, shape, colour, count, setup_index)

    def _source(self, link: Node, own_slot: str) -> Address:
        skin, slot = link.get("skin", TEXT, "default"), link.get("slot", TEXT, own_slot)
        reference(link, "source", "mesh", find(link, "skin", skin, self._skins).child(slot).data)
        return skin, slot, link.need("source", TEXT)

    def _mesh(self, address: Address) -> Look:
        if address not in self._meshes:
            self._meshes[address] = _read_mesh(self._fields(address), self._bone_count)
        return self._meshes[address]

    def _region(self, picture: Picture, index: int) -> Region:
        node = picture.node
        path = node.get("path", TEXT, picture.name)
        if node.has("sequence"):
            sequence = node.child("sequence")
            number = sequence.get("start", integer(0, MAX_SEQUENCE), 1) + index
            path += str(number).zfill(sequence.get("digits", integer(0, MAX_DIGITS), 0))
        if self._atlas is None:
            return Region(path, path, width=1, height=1, original_width=1, original_height=1)
        region = find(node, "atlas region", path, self._atlas.regions)
        if min(region.original_width, region.original_height) <= 0 or region.degrees % 90:
            raise node.error(
                f"the atlas region {show(path)} needs a size, and a rotation of 0, 90, 180 or "
                "270. Export the atlas again."
            )
        return region

    def _page_size(self, region: Region, node: Node) -> tuple[int, int]:
        if self._atlas is None:
            return 1, 1
        page = self._pages[region.page]
        if min(page.width, page.height) <= 0:
            raise node.error(
                f"the atlas page {show(page.name)} needs a line `size: WIDTH, HEIGHT`."
            )
        return page.width, page.height


def _read_route(node: Node, address: Address, bone_count: int) -> Route:
    count = node.need("vertexCount", integer(6, MAX_VERTICES))
    ends = None if node.get("constantSpeed", BOOLEAN, True) else node.need("lengths", NUMBERS)
    if count % 3 or (ends is not None and len(ends) != count // 3):
        raise node.error("a path needs three vertices and one length for each knot.", "vertexCount")
    geometry = read_geometry(node, count, bone_count)
    return Route(geometry, address, node.get("closed", BOOLEAN, False), ends)


def _read_mesh(node: Node, bone_count: int) -> Look:
    uvs, corners = node.need("uvs", NUMBERS), node.need("triangles", NUMBERS)
    count = len(uvs) // 2
    if len(uvs) % 2 or not 0 < count <= MAX_VERTICES:
        raise node.error(f"needs a u and a v for each of 1 to {MAX_VERTICES:,} vertices.", "uvs")
    if len(corners) % 3 or not 0 <= min(corners, default=0) <= max(corners, default=0) < count:
        raise node.error(f"needs three indices a triangle, from 0 to {count - 1}.", "triangles")
    return Look(
        read_geometry(node, count, bone_count),
        np.array(uvs, dtype=np.float64).reshape(-1, 2),
        np.array(corners, dtype=np.intp).reshape(-1, 3),
        "",
    )


def _kept_corner(region: Region) -> tuple[int, int]:
    """Return the top left of what trimming kept, in the loose image's pixels."""
    return region.offset_x, region.original_height - region.offset_y - region.height


def _quad(node: Node, region: Region) -> Look:
    """Return a region as a mesh over the part of its image that trimming kept."""
    uvs = CORNERS * (region.width, region.height) + _kept_corner(region)
    uvs /= (region.original_width, region.original_height)
    across = (uvs[:, 0] - 0.5) * node.need("width", NUMBER) * node.get("scaleX", NUMBER, 1.0)
    up = (0.5 - uvs[:, 1]) * node.need("height", NUMBER) * node.get("scaleY", NUMBER, 1.0)
    centre = complex(node.get("x", NUMBER, 0.0), node.get("y", NUMBER, 0.0))
    corners = centre + (across + 1j * up) * turn(node.get("rotation", NUMBER, 0.0))
    return Look(Geometry(np.column_stack([corners.real, corners.imag])), uvs, QUAD, "")


def _on_page(uvs: Points, region: Region) -> Points:
    """Follow points of the loose image through trimming and turning to the page's pixels."""
    x, y = (uvs * (region.original_width, region.original_height) - _kept_corner(region)).T
    width, height = region.width, region.height
    for _ in range(region.degrees // 90 % 4):
        x, y, width, height = y, width - x, height, width
    return np.column_stack([region.x + x, region.y + y])
