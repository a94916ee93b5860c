"""A sprite sheet's JSON, in TexturePacker's layouts, as Phaser and PixiJS read them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..spine.rig import Spec

Size = Sequence[int]  # width and height


class Cell(NamedTuple):
    """Where a frame's pixels are."""

    page: str
    x: int
    y: int
    width: int
    height: int


def page_name(number: int) -> str:
    return f"sheet_{number + 1}.png" if number else "sheet.png"


def frame_entry(name: str, cell: Cell, offset: Size, box: Size, anchor: Sequence[float]) -> Spec:
    """Describe a cell that lies at `offset` in an untrimmed box, with the ground at `anchor` px."""
    size = {"w": cell.width, "h": cell.height}
    ground = {"x": round(anchor[0] / box[0], 6), "y": round(anchor[1] / box[1], 6)}
    return {
        "filename": name,
        "image": cell.page,
        "frame": {"x": cell.x, "y": cell.y, **size},
        "rotated": False,
        "trimmed": (cell.width, cell.height) != tuple(box),
        "spriteSourceSize": {"x": offset[0], "y": offset[1], **size},
        "sourceSize": {"w": box[0], "h": box[1]},
        "pivot": ground,
        "anchor": ground,  # PixiJS's word
    }


def page_meta(page: str, size: Size) -> Spec:
    return {"image": page, "size": {"w": size[0], "h": size[1]}, "format": "RGBA8888", "scale": "1"}


def hash_layout(entries: list[Spec], page: str, size: Size) -> Spec:
    """Return one page's frames by name, which is the only way that PixiJS learns their names."""
    return {"frames": {each["filename"]: each for each in entries}, "meta": page_meta(page, size)}


def phaser_pages(entries: list[Spec], sizes: Mapping[str, Size]) -> list[Spec]:
    """Return `textures`, the frames page by page, which Phaser reads in place of `frames`."""
    return [
        page_meta(page, size) | {"frames": [each for each in entries if each["image"] == page]}
        for page, size in sizes.items()
    ]
