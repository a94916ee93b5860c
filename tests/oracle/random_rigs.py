"""Seeded skeletons that use every feature the runtime plays, to compare with spine-core."""

import json
import random

from rigc import spine

DURATION = 1.0
# Regions turn by 90 degrees at most; only meshes may use the last two images.
ATLAS = """one.png
size: 128, 64
plain
bounds: 2, 3, 20, 30
trimmed
bounds: 30, 3, 20, 30
offsets: 3, 5, 31, 44
film09
bounds: 60, 3, 20, 30
offsets: 3, 5, 31, 44
rotate: 90

two.png
size: 64, 256
pma: true
film10
bounds: 2, 3, 21, 12
rotate: true
film11
bounds: 30, 3, 9, 30
half
bounds: 2, 50, 20, 30
offsets: 1, 6, 27, 39
rotate: 180
back
bounds: 2, 90, 20, 30
offsets: 1, 6, 27, 39
rotate: 270
"""
REGIONS = ["plain", "trimmed", "film09", "film10", "half", "back"]
VERTICES = 5


class RandomRig:
    def __init__(self, seed, physics):
        self.rng = random.Random(seed)
        self.between = self.rng.uniform
        self.bones = [self.bone(index) for index in range(self.rng.randint(5, 10))]
        self.parents = {bone["name"]: bone.get("parent") for bone in self.bones}
        self.slots = [self.slot(bone["name"]) for bone in self.bones]
        makers = [self.ik, self.ik, self.transform, self.transform] + [self.physics] * 4 * physics
        self.constraints = [
            {"name": f"c{index}", **self.rng.choice(makers)()} for index in range(4)
        ]
        self.attachments = {name: {"a": self.region(), "b": self.mesh()} for name in self.parents}
        for name in self.parents:
            self.attachments[name]["c"] = self.link()

    def chance(self, odds=0.5):
        return self.rng.random() < odds

    def some(self, odds=0.5, **fields):
        return {key: value for key, value in fields.items() if self.chance(odds)}

    def any_bone(self):
        return self.rng.choice(self.bones[1:])["name"]

    def colour(self, channels=4):
        return self.rng.randbytes(channels).hex()

    def scale(self):
        return self.between(0.7, 1.3) * (-1 if self.chance(0.15) else 1)

    def placement(self):
        return {
            "x": self.between(-40, 40),
            "y": self.between(-40, 40),
            "rotation": self.between(-180, 180),
            **self.some(0.4, scaleX=self.scale(), scaleY=self.scale()),
        }

    def bone(self, index):
        return {
            "name": f"b{index}",
            **({"parent": f"b{self.rng.randrange(max(0, index - 3), index)}"} if index else {}),
            "length": self.between(10, 60),
            **self.placement(),
            **self.some(0.25, shearX=self.between(-20, 20), shearY=self.between(-20, 20)),
            **self.some(0.3, inherit=self.rng.choice(spine.INHERIT_MODES)),
        }

    def slot(self, name):
        look = self.some(color=self.colour(), dark=self.colour(3))
        return {"name": name, "bone": name, "attachment": self.rng.choice("abc"), **look}

    def image(self, regions):
        sequence = {"count": 3, "start": 9, "digits": 2, "setup": self.rng.randrange(4)}
        if self.chance(0.4):
            return {"path": "film", "sequence": sequence}
        return {"path": self.rng.choice(regions), **self.some(color=self.colour())}

    def region(self):
        return {"width": 30, "height": 45, **self.placement(), **self.image(REGIONS[:-2])}

    def numbers(self, count, size):
        return [self.between(-size, size) for _ in range(count)]

    def binding(self):
        weights = [self.between(0.1, 1) for _ in range(self.rng.randint(1, 3))]
        run = [len(weights)]
        for weight in weights:
            run += [
                self.rng.randrange(len(self.bones)),
                *self.numbers(2, 30),
                weight / sum(weights),
            ]
        return run

    def mesh(self):
        weighted = [number for _ in range(VERTICES) for number in self.binding()]
        return {
            "type": "mesh",
            "uvs": [self.rng.random() for _ in range(2 * VERTICES)],
            "triangles": [0, 1, 2, 2, 3, 4],
            "vertices": weighted if self.chance() else self.numbers(2 * VERTICES, 30),
            **self.image(REGIONS),
        }

    def link(self):
        options = self.some(slot=self.any_bone(), timelines=self.chance())
        return {"type": "linkedmesh", "source": "b", **options, **self.image(REGIONS)}

    def ik_values(self):
        flags = {key: self.chance() for key in ("bendPositive", "compress", "stretch")}
        return self.some(mix=self.rng.random(), softness=self.between(0, 20), **flags)

    def below(self, name, bones):
        return name is not None and (name in bones or self.below(self.parents[name], bones))

    def outside(self, bones):
        """A bone that drives its own ancestor makes exact ties, which rounding decides."""
        return self.rng.choice([name for name in self.parents if not self.below(name, bones)])

    def ik(self):
        bones = [self.any_bone()]
        if self.parents[bones[0]] != "b0" and self.chance(0.7):
            bones.insert(0, self.parents[bones[0]])
        target = self.outside(bones)
        shape = {"bones": bones, "target": target, "scaleY": self.rng.choice(spine.SCALE_Y_MODES)}
        return {"type": "ik", **shape, **self.ik_values()}

    def mixes(self):
        return self.some(0.7, **{key: self.between(-0.3, 1) for key in spine.TRANSFORM_MIXES})

    def mapping(self, source):
        """Small gains keep a distance from becoming a scale of hundreds."""
        driven = self.rng.choice(spine.TRANSFORM_PROPERTIES)
        cross = {"scale": self.between(-0.003, 0.003), "offset": 1, "max": self.between(0.5, 1.5)}
        same = {"offset": self.between(0, 0.3), **self.some(0.3, scale=self.between(0.8, 1.2))}
        return {"to": {source: same, **self.some(0.3, **{driven: cross})}}

    def transform(self):
        first = self.any_bone()
        siblings = [name for name, parent in self.parents.items() if parent == self.parents[first]]
        bones = siblings if self.chance() else [first]
        sources = self.rng.sample(spine.TRANSFORM_PROPERTIES, self.rng.randint(1, 6))
        switches = ("localSource", "localTarget", "additive", "clamp")
        return {
            "type": "transform",
            "bones": bones,
            "source": self.outside(bones),
            "properties": {name: {"offset": 0.1, **self.mapping(name)} for name in sources},
            **{key: self.chance(0.3) for key in switches},
            **self.some(rotation=40, x=12, y=-7, scaleX=0.2, scaleY=0.1, shearY=9),
            **self.mixes(),
        }

    def physics_value(self, name):
        ranges = {"strength": (40, 200), "mass": (0.5, 3), "wind": (-9, 9), "gravity": (-9, 9)}
        return self.between(*ranges.get(name, (0.3, 0.95)))

    def physics(self):
        return {
            "type": "physics",
            "bone": self.any_bone(),
            "scaleY": self.rng.choice(spine.SCALE_Y_MODES),
            **self.some(**{name: self.between(0.2, 1) for name in spine.PHYSICS_COMPONENTS}),
            **self.some(**{name: self.physics_value(name) for name in spine.PHYSICS_SETTINGS}),
            **self.some(0.3, limit=200, fps=self.rng.choice([20, 45, 120]), windGlobal=True),
        }

    def keys(self, make, channels=0, low=0, high=1):
        times = sorted(self.rng.sample(range(31), self.rng.randint(1, 4)))
        keys = [{"time": time / 30 * DURATION, **make()} for time in times]
        for key, after in zip(keys, keys[1:] if channels else [], strict=False):
            handles = [
                self.between(*limits)
                for _ in range(2 * channels)
                for limits in ((key["time"], after["time"]), (low, high))
            ]
            key.update(self.some(0.7, curve="stepped" if self.chance(0.3) else handles))
        return keys

    def bone_keys(self, name):
        if name == "inherit":
            return self.keys(lambda: {"inherit": self.rng.choice(spine.INHERIT_MODES)})
        fields = spine.KEY_FIELDS["bones"][name]
        limits = (0.7, 1.3) if name.startswith("scale") else (-25, 25)
        return self.keys(
            lambda: {key: self.between(*limits) for key in fields}, len(fields), *limits
        )

    def slot_keys(self, slot):
        kinds = ["rgba", "rgb", "alpha"] + ["rgba2", "rgb2"] * ("dark" in slot)
        kind = self.rng.choice(kinds)

        def key():
            colours = {name: self.colour() for name in ("color", "light", "dark")}
            return {"value": self.rng.random(), **colours}

        swaps = self.keys(lambda: {"name": self.rng.choice(["a", "b", "c", None])})
        fades = self.keys(key, spine.curve_channels("slots", kind), -0.3, 1.3)
        return self.some(attachment=swaps, **{kind: fades})

    def attachment_keys(self):
        def deform():
            return self.some(0.8, offset=self.rng.randrange(5), vertices=self.numbers(5, 10))

        def sequence():
            mode = self.rng.choice(spine.SEQUENCE_MODES)
            return {"mode": mode, "index": self.rng.randrange(3), "delay": self.between(0.03, 0.2)}

        return {
            "a": {"sequence": self.keys(sequence)},
            "b": self.some(deform=self.keys(deform, 1, -0.3, 1.3), sequence=self.keys(sequence)),
        }

    def shuffle(self, names):
        starts = sorted(self.rng.sample(range(len(names)), 2))
        ends = self.rng.sample(range(len(names)), 2)
        offsets = [{"slot": names[a], "offset": b - a} for a, b in zip(starts, ends, strict=True)]
        return self.some(0.8, offsets=offsets)

    def physics_keys(self, name):
        return self.keys(lambda: {"value": self.physics_value(name)})

    def constraint_keys(self):
        groups = {"ik": {}, "transform": {}, "physics": self.some(**{"": {}})}
        for timelines in groups["physics"].values():
            timelines["wind"] = self.physics_keys("wind")
        for each in self.constraints:
            setting = self.rng.choice(list(spine.PHYSICS_SETTINGS))
            keys = {
                "ik": self.keys(self.ik_values, 2),
                "transform": self.keys(self.mixes, 6),
                "physics": self.some(
                    reset=self.keys(dict), **{setting: self.physics_keys(setting)}
                ),
            }
            groups[each["type"]].update(self.some(**{each["name"]: keys[each["type"]]}))
        return groups

    def animation(self):
        names, kinds = list(self.parents), list(spine.KEY_FIELDS["bones"])
        folder = {"slots": names[1:4], "keys": self.keys(lambda: self.shuffle(names[1:4]))}
        return {
            "slots": {slot["name"]: self.slot_keys(slot) for slot in self.slots},
            "bones": {
                name: {kind: self.bone_keys(kind) for kind in self.rng.sample(kinds, 3)}
                for name in names
            },
            **self.constraint_keys(),
            "attachments": {"default": {name: self.attachment_keys() for name in names}},
            **self.some(drawOrder=self.keys(lambda: self.shuffle(names)), drawOrderFolder=[folder]),
        }

    def document(self):
        """The skin "other" swaps one picture, and alone turns on one bone and one constraint."""
        last = self.constraints[-1]
        last["skin"] = True
        other = {"name": "other", "bones": ["hat"], last["type"]: [last["name"]]}
        hat = {"name": "hat", "bone": "hat", "attachment": "a"}
        return {
            "skeleton": {"spine": spine.VERSION, "referenceScale": 80},
            "bones": [*self.bones, {"name": "hat", "parent": "b2", "skin": True}],
            "slots": [*self.slots, hat],
            "constraints": self.constraints,
            "skins": [
                {
                    "name": "default",
                    "attachments": {**self.attachments, "hat": {"a": self.region()}},
                },
                {**other, "attachments": {"b1": {"a": self.region()}}},
            ],
            "animations": {"move": self.animation()},
        }


def write_random_rig(folder, seed, physics=False):
    return write_rig(folder, RandomRig(seed, physics))


def write_rig(folder, rig):
    folder.mkdir(parents=True, exist_ok=True)
    document = rig.document()
    (folder / "skeleton.json").write_text(json.dumps(document), encoding="utf-8")
    (folder / "skeleton.atlas").write_text(ATLAS, encoding="utf-8")
    return folder
