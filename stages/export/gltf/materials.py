"""A view's layers on one texture, in each of its skins."""

import io
from collections.abc import Mapping

import numpy as np
from PIL import Image

from ...geometry.arrays import Floats, Picture
from ...spine.atlas import PADDING, pack, paint
from ...spine.rig import Spec
from .container import Glb
from .views import ViewMesh

UNLIT, VARIANTS = "KHR_materials_unlit", "KHR_materials_variants"
_LINEAR, _CLAMP = 9729, 33071
SAMPLER = {"magFilter": _LINEAR, "minFilter": _LINEAR, "wrapS": _CLAMP, "wrapT": _CLAMP}
_UNLIMITED = 1 << 20  # px; a second page would be a second draw, in an order of the engine's


def add_materials(
    glb: Glb, label: str, mesh: ViewMesh, skins: list[Spec], images: Mapping[str, Picture]
) -> tuple[Floats, list[int]]:
    """Return the mesh's texture coordinates, and a material for each skin."""
    sizes = np.array([images[name].shape[1::-1] for name in mesh.attachments])
    padded = dict(zip(mesh.attachments, map(tuple, (sizes + 2 * PADDING).tolist()), strict=True))
    places = next(pack(padded, _UNLIMITED))
    materials: list[int] = []
    for skin in skins:
        own = {
            name: images[each.get("path", name)]
            for slot in skin["attachments"].values()
            for name, each in slot.items()
            if name in places
        }
        page = paint({name: images[name] for name in places} | own, places)
        materials.append(_material(glb, f"{label}_{skin['name']}", page) if own else materials[0])
    corners = np.array([places[name] for name in mesh.attachments]) + PADDING
    return (corners[mesh.layers] + mesh.uvs * sizes[mesh.layers]) / page.shape[1::-1], materials


def _material(glb: Glb, name: str, page: Picture) -> int:
    png = io.BytesIO()
    Image.fromarray(page).save(png, "PNG")
    image = {"name": name, "mimeType": "image/png", "bufferView": glb.view(png.getvalue())}
    texture = glb.add("textures", {"sampler": 0, "source": glb.add("images", image)})
    material = {
        "name": name,
        "pbrMetallicRoughness": {"baseColorTexture": {"index": texture}, "metallicFactor": 0},
        "alphaMode": "BLEND",
        "doubleSided": True,
        "extensions": {UNLIT: {}},
    }
    return glb.add("materials", material)
