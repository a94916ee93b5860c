"""The drawn dog as an artist's layers, and those layers in each file format."""

import io
import zipfile
from functools import cache
from xml.sax.saxutils import quoteattr

import numpy as np
from foundrig.model.anatomy import Anatomy
from foundrig.settings.plans import read_plan
from PIL import Image

from tests.drawn import COAT, LEGS, NOSE, SHADED, TAIL_TIP, stroke

SHAPE = (290, 400)


def sheet(*strokes, colour=COAT):
    pixels = np.zeros((*SHAPE, 4), np.uint8)
    for each in strokes:
        stroke(pixels, *each, (*colour, 255))
    return pixels


@cache
def parts():
    """From back to front."""
    legs = {
        name: sheet(
            (points, 22 if "hind" in name else 15, 6),
            colour=SHADED if "far" in name else (220, 170, 110),
        )
        for name, points in LEGS.items()
    }
    body = sheet(
        ([(110, 125), (245, 128)], 34, 42),
        ([(255, 120), (320, 74)], 30, 22),
        ([(320, 74), NOSE], 24, 9),
    )
    tail = sheet(([(85, 108), (50, 98), TAIL_TIP], 9, 4))
    far, near = ({k: v for k, v in legs.items() if side in k} for side in ("far", "near"))
    return {**far, "tail": tail, "body": body, **near}


def anatomy(merged=()):
    joints = {"hip": (110, 125), "shoulder": (250, 125), "head": (320, 74), "nose": NOSE}
    joints |= {"tail_base": (85, 108), "tail_end": (50, 98), "tail_tip": TAIL_TIP}
    for name, points in LEGS.items():
        if name not in merged:
            places = {"top": points[0], "knee": points[1], "ankle": points[2], "foot": points[-1]}
            joints |= {f"{name}_{joint}": point for joint, point in places.items()}
    roles = {name: "merged" if name in merged else "found" for name in LEGS}
    return Anatomy(read_plan("quadruped"), "right", 1.0, joints, roles=roles)


def flattened(layers):
    canvas = Image.new("RGBA", SHAPE[::-1])
    for pixels in layers:
        canvas.alpha_composite(Image.fromarray(pixels))
    return np.array(canvas)


def png(pixels):
    Image.fromarray(pixels).save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def write_ora(path, layers, attributes=None):
    """`attributes` gives more of stack.xml's attributes, by layer."""
    nodes = []
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "image/openraster")
        for index, (name, pixels) in enumerate(layers.items()):
            left, top, right, bottom = Image.fromarray(pixels).getbbox()
            archive.writestr(f"data/{index}.png", png(pixels[top:bottom, left:right]))
            more = (attributes or {}).get(name, "")
            place = f'src="data/{index}.png" x="{left}" y="{top}"'
            nodes.insert(0, f"<layer name={quoteattr(name)} {place} {more}/>")
        size = f'w="{SHAPE[1]}" h="{SHAPE[0]}"'
        archive.writestr("stack.xml", f"<image {size}><stack>{''.join(nodes)}</stack></image>")
        archive.writestr("mergedimage.png", png(flattened(layers.values())))
    return path


def write_folder(path, layers):
    path.mkdir(parents=True)
    for name, pixels in layers.items():
        (path / f"{name}.png").write_bytes(png(pixels))
    return path
