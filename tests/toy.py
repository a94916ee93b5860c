"""A four-legged skeleton written by hand, with no rigging stage in it, to break on purpose.

Each slot is one square image on one bone. Pixels are the frame's: x right, y down.
"""

import json

from foundrig.model.anatomy import Anatomy
from foundrig.settings.plans import read_plan
from PIL import Image, ImageDraw

SIZE, GROUND, HEIGHT = 240, 200, 150
LEGS = {"hind_far": 85, "front_far": 150, "hind_near": 60, "front_near": 175}  # the x of each
HIP, SHOULDER, NOSE, LEG_TOP = (55, 85), (180, 85), (225, 60), 100
GRASS = "green"


class Toy:
    def __init__(self):
        slots = [*list(LEGS)[:2], "body", *list(LEGS)[2:]]
        self.images = {slot: Image.new("RGBA", (SIZE, SIZE)) for slot in slots}
        self.pen("body").rounded_rectangle((35, 50, 200, 120), 30, "brown")
        self.pen("body").line([SHOULDER, NOSE], "brown", 24)
        self.keys = {}
        for index, (leg, x) in enumerate(LEGS.items()):
            self.pen(leg).rectangle((x - 6, LEG_TOP - 8, x + 6, GROUND - 1), "tan")
            self.key(leg, "rotate", {"value": 14 * (-1) ** index}, {"value": 0})
        self.joints = {"hip": HIP, "shoulder": SHOULDER}
        for leg, x in LEGS.items():
            self.joints |= {f"{leg}_top": (x, LEG_TOP), f"{leg}_foot": (x, GROUND)}
        self.knee = None  # how far the walk bends a second bone of hind_near
        self.confidence, self.facing_confidence = {}, 1.0

    def pen(self, slot):
        return ImageDraw.Draw(self.images[slot])

    def key(self, slot, timeline, middle, ends=None):
        """Give a slot's bone these values halfway through the walk, and `ends` at both ends."""
        values = [middle if ends is None else ends, middle, middle if ends is None else ends]
        keys = [{"time": index / 2, **each} for index, each in enumerate(values)]
        self.keys.setdefault(f"f000/{_bone(slot)}", {})[timeline] = keys

    def write(self, folder):
        """Write spine/, handles.json and frame.png."""
        spine = folder / "spine"
        spine.mkdir(parents=True)
        pages = []
        for slot, image in self.images.items():
            image.save(spine / f"{slot}.png")
            size = f"{SIZE}, {SIZE}"
            pages.append(f"{slot}.png\nsize: {size}\nf000/{slot}\nbounds: 0, 0, {size}\n")
        frame = Image.new("RGBA", (SIZE, SIZE), GRASS)
        for image in self.images.values():
            frame.alpha_composite(image)
        frame.save(folder / "frame.png")
        (spine / "skeleton.atlas").write_text("\n".join(pages))
        (spine / "skeleton.json").write_text(json.dumps(self._skeleton()))
        view = {"height": HEIGHT, "to_frame": [[1, 0, 0], [0, -1, GROUND]]}
        walk = {"view": "f000", "duration": 1, "loop": True, "speed": 50}
        index = {"view": "f000", "views": {"f000": view}, "clips": {"walk": walk}}
        (spine / "clips.json").write_text(json.dumps(index))
        plan, sure = read_plan("quadruped"), self.facing_confidence
        anatomy = Anatomy(plan, "right", sure, self.joints, confidence=self.confidence)
        (folder / "handles.json").write_text(json.dumps(anatomy.to_json()))
        return spine

    def _skeleton(self):
        bones, skin = [{"name": "root"}, {"name": "f000/view", "parent": "root"}], {}
        for slot in self.images:
            start, end = (f"{slot}_top", f"{slot}_foot") if slot in LEGS else ("hip", "shoulder")
            head, tail = (complex(*self.joints[name]).conjugate() for name in (start, end))
            turn = (tail - head) / abs(tail - head)
            bone = {"x": head.real, "y": head.imag + GROUND, "length": abs(tail - head)}
            bone |= {"rotation": -90 if slot in LEGS else 0, "parent": "f000/view"}
            bones.append({"name": f"f000/{_bone(slot)}", **bone})
            middle = (complex(SIZE, -SIZE) / 2 - head) / turn
            region = {"x": middle.real, "y": middle.imag, "rotation": -bone["rotation"]}
            skin[slot] = {f"f000/{slot}": {**region, "width": SIZE, "height": SIZE}}
        head = {"x": 200, "y": GROUND - 74, "rotation": 29, "length": 28, "parent": "f000/view"}
        bones.append({"name": "f000/head", **head})
        if self.knee:
            shin = {"x": 50, "length": 50, "parent": "f000/hind_near_upper"}
            bones.append({"name": "f000/hind_near_lower", **shin})
            self.keys["f000/hind_near_lower"] = {"rotate": [{"value": self.knee}]}
        return {
            "skeleton": {"spine": "4.3.0"},
            "bones": bones,
            "slots": [
                {"name": s, "bone": f"f000/{_bone(s)}", "attachment": f"f000/{s}"} for s in skin
            ],
            "skins": [{"name": "default", "attachments": skin}],
            "events": {"footstep": {}},
            "animations": {"walk": {"bones": self.keys, "events": [{"name": "footstep"}]}},
        }


def _bone(slot):
    return f"{slot}_upper" if slot in LEGS else "back"
