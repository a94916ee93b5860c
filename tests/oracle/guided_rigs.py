"""Random rigs that also have path and slider constraints."""

from itertools import accumulate

from rigc import spine
from tests.oracle.random_rigs import RandomRig

KNOTS = 3


class GuidedRig(RandomRig):
    def __init__(self, seed, kinds):
        super().__init__(seed, physics=False)
        self.guides = [{"name": f"g{i}", **getattr(self, kind)()} for i, kind in enumerate(kinds)]

    def path_mixes(self):
        return self.some(**{key: self.between(0.1, 1) for key in spine.TRANSFORM_MIXES[:3]})

    def path(self):
        bones = [self.any_bone()]
        while self.parents[bones[0]] != "b0" and self.chance(0.7):
            bones.insert(0, self.parents[bones[0]])
        modes = {key: self.rng.choice(options) for key, options in spine.PATH_MODES.items()}
        along = 1 if modes["positionMode"] == "percent" else 200
        apart = 0.4 if modes["spacingMode"] in ("percent", "proportional") else 30
        return {
            "type": "path",
            "bones": bones,
            "slot": "track",
            "position": self.between(-0.2, 1.1) * along,
            **modes,
            # With no spacing, chainScale would shrink its bones to nothing.
            **self.some(
                1 if modes["rotateMode"] == "chainScale" else 0.7,
                spacing=self.between(0.2, 1) * apart,
            ),
            **self.some(0.3, rotation=25),
            **self.path_mixes(),
        }

    def slider(self):
        driver = {
            "bone": self.any_bone(),
            "property": self.rng.choice(spine.TRANSFORM_PROPERTIES),
            "local": self.chance(),
            "from": 0.3,
            "to": self.rng.random(),
            "scale": self.between(-0.01, 0.01),
        }
        return {
            "type": "slider",
            "animation": "laid",
            **(driver if self.chance() else {"time": self.between(0, 1.5)}),
            **self.some(mix=self.rng.random(), additive=True, loop=True),
        }

    def track(self):
        weighted = [n for _ in range(3 * KNOTS) for n in (1, 0, *self.numbers(2, 80), 1)]
        return {
            "type": "path",
            "vertexCount": 3 * KNOTS,
            "vertices": weighted if self.chance() else self.numbers(6 * KNOTS, 80),
            "lengths": list(accumulate(self.between(50, 90) for _ in range(KNOTS))),
            **self.some(closed=True, constantSpeed=False),
        }

    def guide_keys(self, kind):
        def fraction():
            return self.keys(lambda: {"value": self.between(0.05, 1)}, 1, 0.05, 1)

        own = {"time": fraction(), "mix": fraction()}
        if kind == "path":
            own = {
                "position": fraction(),
                "spacing": fraction(),
                "mix": self.keys(self.path_mixes, 3),
            }
        return {each["name"]: self.some(**own) for each in self.guides if each["type"] == kind}

    def animation(self):
        animation = super().animation() | {
            kind: self.guide_keys(kind) for kind in ("path", "slider")
        }
        bend = self.keys(lambda: {"vertices": self.numbers(8, 20)}, 1)
        animation["attachments"]["default"]["track"] = {"a": {"deform": bend}}
        return animation

    def document(self):
        document, laid = super().document(), self.animation()
        # The editor keys a property by one timeline, and two would each be blended in turn.
        laid["bones"] = {
            name: {kind[:3]: (kind, keys) for kind, keys in timelines.items()}.values()
            for name, timelines in laid["bones"].items()
        }
        laid["bones"] = {name: dict(pairs) for name, pairs in laid["bones"].items()}
        document["animations"]["laid"] = laid
        document["slots"].append({"name": "track", "bone": "b0", "attachment": "a"})
        document["skins"][0]["attachments"]["track"] = {"a": self.track()}
        for guide in self.guides:
            document["constraints"].insert(self.rng.randrange(5), guide)
        return document
