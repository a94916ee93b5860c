"""Draw the README's moving picture from a built demo: python -m tests.front_picture [PROJECT]."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from foundrig.decode.source import read_pictures
from foundrig.lettering.lines import write_label
from PIL import Image, ImageDraw

from rigc.raster import Textures, draw, to_rgba
from rigc.runtime import load_skeleton

OUT = Path(__file__).parent.parent / "docs/demo.gif"
WIDTH, HEIGHT, CAPTION = 300, 225, 30  # of each of the three panels
STRIDE = range(20, 44)  # frames of the footage
FRAMES = len(STRIDE)
SMOOTHING = 3  # panels are drawn this much larger, and reduced
GROUND = 0.87  # as a share of a panel's height
TIPS = ("nose_skin", "tail_tip_skin")  # points, not bones
PAPER, STAGE, INK = (20, 20, 24), (232, 232, 228), (235, 235, 235)
FAR, TRUNK, NEAR = (0.35, 0.6, 1), (0.72, 0.72, 0.72), (1, 0.6, 0.2)


class Dog:
    def __init__(self, folder):
        self.skeleton = load_skeleton(folder)
        self._textures = Textures(folder / "skeleton.atlas")
        self._view = json.loads((folder / "clips.json").read_bytes())["view"]
        bones = json.loads((folder / "skeleton.json").read_bytes())["bones"]
        self._lengths = {bone["name"]: bone.get("length", 0) for bone in bones}
        scale = SMOOTHING * WIDTH / 640
        self._to_pixels = np.array(
            [[scale, 0, SMOOTHING * WIDTH / 2], [0, -scale, SMOOTHING * HEIGHT * GROUND]]
        )

    def cycle(self, clip):
        """The second cycle, by which the tail's physics has settled."""
        times = np.arange(2 * FRAMES) / FRAMES * self.skeleton.durations[clip]
        return list(self.skeleton.play(clip, times, loop=True))[FRAMES:]

    def picture(self, draws, backdrop):
        canvas = np.zeros((SMOOTHING * HEIGHT, SMOOTHING * WIDTH, 4), np.float32)
        draw(canvas, draws, self._textures, self._to_pixels)
        drawn = Image.fromarray(to_rgba(canvas))
        image = Image.new("RGB", drawn.size, backdrop)
        image.paste(drawn, mask=drawn)
        return image

    def rig(self, pose):
        """Each layer in its side's colour, under the bones."""
        image = self.picture([*map(coloured_by_side, pose.draws())], (44, 46, 54))
        pen = ImageDraw.Draw(image)
        for name, length in self._lengths.items():
            if name.startswith(self._view) and name.endswith("_skin") and not name.endswith(TIPS):
                ends = np.array([[0, 0, 1], [length, 0, 1]]) @ pose.bone(name).T
                start, end = (ends @ self._to_pixels[:, :2].T + self._to_pixels[:, 2]).tolist()
                pen.line([start, end], "white", SMOOTHING + 1)
                pen.circle(start, 2.4 * SMOOTHING, "white", "black", 2)
        return image


def coloured_by_side(layer):
    colour = FAR if layer.slot.endswith("far") else NEAR if layer.slot.endswith("near") else TRUNK
    return replace(layer, colour=(*colour, 1), dark=tuple(0.55 * each for each in colour))


def side_by_side(panels):
    sheet = Image.new("RGB", (len(panels) * WIDTH, HEIGHT + CAPTION), PAPER)
    for column, (caption, panel) in enumerate(panels.items()):
        sheet.paste(panel.resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS), (column * WIDTH, 0))
        at = (column + 0.5) * WIDTH, HEIGHT + CAPTION / 2
        write_label(sheet, at, caption, 16, INK, align=0.5)
    return sheet


def main(project="."):
    dog = Dog(Path(project, "build/dog/spine"))
    footage = read_pictures(Path(project, "archive/dog.mp4"), STRIDE)
    sheets = [
        side_by_side(
            {
                # Grain would only make the file larger.
                "Footage (synthetic)": Image.fromarray(cv2.bilateralFilter(frame, 9, 30, 4)),
                "The rig found for it": dog.rig(pose),
                "The character, walking": dog.picture(pose.draws(), STAGE),
            }
        )
        for (_, frame), pose in zip(footage, dog.cycle("walk"), strict=True)
    ]
    palette = Image.fromarray(np.vstack(sheets[::6])).quantize(160, kmeans=2)
    frames = [sheet.quantize(palette=palette, dither=Image.Dither.NONE) for sheet in sheets]
    frames[0].save(OUT, save_all=True, append_images=frames[1:], duration=40, loop=0)
    print(f"{OUT}: {OUT.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(*sys.argv[1:])
