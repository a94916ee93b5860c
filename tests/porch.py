"""The demo's score as a project of its own, with its own cast or with real footage."""

import json
import shutil

import yaml

from tests.conftest import ROOT
from tests.projects import Project
from tests.sharing import take_build

# Each voice, and the move that answers it.
ANSWERS = {
    "first call": "retreat",
    "second call": "flinch",
    "soft voice": "lift the head",
    "coaxing": "come on",
    "soft voice again": "look in",
}
HALF_TURN = [57, 54, 48, 39, 30, 27]  # of davis-dog, from its profile to head-on


def demo_porch(root, **score_changes):
    """Without the fit, which the film does not play."""
    settings, score = _read("pipeline.yaml"), _read("archive/porch.yaml")
    del settings["subjects"]["dog"]["fit"]
    shutil.copytree(ROOT / "archive", root / "archive")
    take_build(root, "demo")
    return _project(root, settings, score | score_changes)


def real_porch(root, data, **score_changes):
    def davis(name, **more):
        folder = data / "footage" / name
        masks = {"files": str(folder / "masks")}
        return {"source": str(folder / "frames"), "mask": masks, "credit": "DAVIS 2016", **more}

    head_on = {frame: {"facing": "front"} for frame in HALF_TURN[-2:]}
    subjects = {
        "dog": davis("davis-dog", frames=HALF_TURN, facing="left", overrides=head_on),
        "person": davis("davis-hike", frames=[0], body="biped", facing="right"),
    }
    score = _read("archive/porch.yaml")
    score["cast"]["dog"] |= {
        "height": 0.7,
        "views": {"side": HALF_TURN[0]},
        "turns": {"about": HALF_TURN + [f"{frame} mirrored" for frame in HALF_TURN[::-1]]},
        "trim": {"neck": 35, "head": -10},  # it was filmed with its nose to the ground
    }
    settings = {"subjects": subjects, "film": {"score": "archive/porch.yaml"}}
    return _project(root, settings, score | score_changes)


def figures(project):
    trace = json.loads((project.root / "build/trace.json").read_bytes())
    onsets = {row["beat"]: row for row in trace["onsets"]}
    errors = [abs(row["error_frames"]) for row in onsets.values() if row["measured"] is not None]
    cues = {cue["name"]: cue for cue in trace["sound"]["cues"]}
    calls, soft = (
        [cue["measured"] for cue in cues.values() if cue["kind"] == "voice" and cue["voice"] == way]
        for way in ("pressed", "breathy")
    )
    return {
        "frames": trace["frames"],
        "beats": len(onsets),
        "beats not seen": len(onsets) - len(errors),
        "worst onset, frames": max(errors),
        "swaps": len(trace["swaps"]),
        "worst swap jump": max(swap["jump"] for swap in trace["swaps"]),
        "absences": len(trace["absent"]),
        "soft voice under the calls, dB": round(min(calls) - max(soft), 1),
        "clipped samples": trace["sound"]["clipped"],
        "least lead of a voice, s": min(
            round(onsets[beat]["measured"] - cues[voice]["onset"], 2)
            for voice, beat in ANSWERS.items()
        ),
    }


def _read(name):
    return yaml.safe_load((ROOT / name).read_bytes())


def _project(root, settings, score):
    project = Project(root, settings)
    text = yaml.safe_dump(score, sort_keys=False)
    (root / "archive/porch.yaml").write_text(text, encoding="utf-8")
    return project
