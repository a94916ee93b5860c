"""One skeleton that has all that an export must carry."""

from dataclasses import replace

import numpy as np
import pytest
from foundrig.export.emitted import Emitted
from foundrig.poses.library import builtin_clips
from foundrig.poses.play import play
from foundrig.spine.action import _finish
from foundrig.spine.animations import Repertoire
from foundrig.spine.emit import compile_motion, events_fired, write_rig
from foundrig.spine.rig import Cast

from rigc.runtime import load_skeleton
from tests.oracle.engines import as_played
from tests.rigs import character_of


def track(target, name, kind, *keys, ease="soft"):
    eased = [{"t": t, "v": v, "ease": ease} for t, v in keys[:-1]]
    return {target: name, "property": kind, "keys": [*eased, {"t": keys[-1][0], "v": keys[-1][1]}]}


def eased(first, last):
    return [{"t": 0, "ease": "soft", **first}, {"t": 0.5, **last}]


# What a user's motion spec may key, and glTF can hold.
TUMBLE = {
    "duration": 0.6,
    "tracks": [
        track("bone", "flip", "rotate", (0, [0]), (0.3, [400]), (0.5, [400])),
        track("bone", "flip", "scalex", (0, [1]), (0.31, [-1]), ease="stepped"),
        track("bone", "place", "translatex", (0, [0]), (0.4, [30])),
        track("bone", "place", "translatey", (0.11, [5]), (0.26, [20]), ease="stepped"),
        track("bone", "f000/hind_near_target", "translate", (0, [0, 0]), (0.5, [9, 14])),
        track("physics", "f000/tail_end/trail", "reset", (0.6, None)),
    ],
    "ik": [
        {
            "constraint": "f000/hind_near",
            "keys": eased({"mix": 1, "softness": 0}, {"mix": 0.5, "softness": 4}),
        }
    ],
    "transform": [
        {
            "constraint": "f000/hind_near_lower/fold",
            "keys": eased({"mixRotate": 1}, {"mixRotate": 0.2}),
        }
    ],
}
# And what it cannot.
WOBBLE = {
    "duration": 0.5,
    "tracks": [
        track("bone", "f000/head", "shear", (0, [0, 0]), (0.5, [10, -20])),
        track("slot", "body", "rgba", (0, [1, 1, 1, 1]), (0.5, [1, 0.2, 0.4, 0.6])),
        track("slot", "hind_near", "rgb", (0.1, [1, 1, 0]), (0.4, [0, 1, 1])),
        track("slot", "hind_near", "alpha", (0, [1]), (0.5, [0.2])),
        {"slot": "tail", "property": "attachment", "keys": [{"t": 0.21, "v": None}]},
    ],
    "deform": [
        {"slot": "tail", "attachment": "f000/tail", "keys": eased({}, {"vertices": [8, 5]})}
    ],
}


@pytest.fixture(scope="session")
def emitted(tmp_path_factory):
    folder, dog = tmp_path_factory.mktemp("emitted"), character_of("dog")
    views = {"f000": dog, "f001": replace(dog, pieces=dog.pieces[::-1])}
    body = next(piece.image for piece in dog.pieces if piece.name == "body")
    skins = {"green": {"f000/body": body * np.uint8([0, 1, 0, 1])}}
    cast = Cast("dog", views, "f000", {"f000": 1, "f001": 0.8}, physics=True, skins=skins)
    repertoire, clips = Repertoire(cast), builtin_clips(dog, None)
    for name, view in (("walk", "f000"), ("gallop", "f001"), ("lie_down", "f000")):
        repertoire.add_motion(name, view, play(dog, clips[name]))
    repertoire.add_flip_book()
    repertoire.add("tumble", "f000", TUMBLE)
    repertoire.add("wobble", "f000", WOBBLE)
    events = events_fired(repertoire.motion["animations"])
    rig = write_rig(folder, cast, premultiplied=False, specs=folder, events=events)
    compile_motion(rig, folder, cast, repertoire.motion | {"easings": {"soft": [0.3, 0, 0.6, 1]}})
    _finish(folder, repertoire)
    return Emitted(folder)


@pytest.fixture(scope="session")
def played(emitted):
    skeleton = load_skeleton(emitted.folder)
    return {n: as_played(skeleton, n, clip["loop"]) for n, clip in emitted.index["clips"].items()}
