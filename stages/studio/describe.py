"""What the page is told of the project, and of the frame on show."""

import json
from pathlib import Path
from typing import Any

from ..model.moves import PoseSettings
from ..model.plan import BodyPlan
from ..pipeline.settings import SubjectSettings
from ..plumbing.errors import InputError
from ..plumbing.paths import BUILD, View
from ..review.settings import review_path
from ..settings.plans import read_plan
from ..spine.paths import INDEX, skeleton_folder
from .pictures import layer_colours

Json = dict[str, Any]


def describe_subject(view: View, settings: SubjectSettings) -> Json:
    """Settings as pipeline.yaml states them, and whatever has been built so far."""
    footage = _built(BUILD / view.subject / "source.json")
    footage.pop("times", None)
    rig = _built(view.handles_path)
    rig.pop("plan", None)
    try:
        plan = _describe_plan(read_plan(settings.body))
    except InputError:  # the build reports it
        plan = {"chains": [], "clips": {}}
    played = played_view(view, settings)
    layers = _built(view.layers_path / "layers.json").get("layers", [])
    colours = layer_colours(layer["name"] for layer in layers)
    on_show = (view.picture_path, view.mask_path, view.weights_path, view.puppet_path)
    return {
        "name": view.subject,
        "frame": view.frame,
        "label": view.label,
        "played": played.frame,
        "settings": settings.model_dump(mode="json", by_alias=True, exclude_unset=True),
        "footage": footage or None,
        "plan": plan,
        "rig": rig if "joints" in rig else None,
        "refusal": rig.get("refusal", {}).get("reason"),
        "layers": [layer | {"colour": colours[layer["name"]]} for layer in layers],
        "review": _built(review_path(view.subject)) or None,
        "emitted": _built(skeleton_folder(view.subject) / INDEX) or None,
        "downloads": downloads(view.subject),
        "stamp": stamp(*on_show),
        "track_stamp": stamp(BUILD / view.subject / "track.json"),
        "puppet_stamp": stamp(played.puppet_path),
        "emitted_stamp": stamp(skeleton_folder(view.subject) / "skeleton.json"),
    }


def played_view(view: View, settings: SubjectSettings) -> View:
    """Return the view if it is rigged, or else the main view as far as that is known."""
    if not settings.frames:
        return view
    rigged = {*settings.frames, *(f for fit in settings.fit.values() for f in fit.frames_to_rig())}
    emitted = _built(skeleton_folder(view.subject) / INDEX).get("view")
    frames = (view.frame, settings.export.view, emitted and int(emitted[1:]), min(rigged))
    return View(view.subject, next(frame for frame in frames if frame in rigged))


def pose_channels() -> Json:
    """Return each channel's range, and whether it is keyed by limb."""
    channels = {}
    for name, field in PoseSettings.model_json_schema()["properties"].items():
        kind = field["anyOf"][0]
        number = kind.get("additionalProperties") or next(
            iter(kind.get("patternProperties", {}).values()), kind
        )
        channels[name] = {
            "least": number["minimum"],
            "most": number["maximum"],
            "by_limb": kind["type"] == "object",
        }
    return channels


def downloads(subject: str) -> list[str]:
    """Return the subject's built folders that are not for one frame, each export target first."""
    root = BUILD / subject
    folders = [*sorted(root.glob("export/*/")), *sorted(root.glob("*/"))]
    names = (path.relative_to(root).as_posix() for path in folders)
    return [name for name in names if not name[1:].isdigit() and name not in ("export", "fit")]


def stamp(*paths: Path) -> str:
    """Return text that changes when one of these files does."""
    return "-".join(f"{path.stat().st_mtime_ns:x}" if path.exists() else "0" for path in paths)


def _describe_plan(plan: BodyPlan) -> Json:
    chains = [
        {
            "name": chain.name,
            "role": chain.role,
            "side": chain.side,
            "twin": chain.twin,
            "joints": chain.joints,
            "limb": chain.name in plan.limbs,
        }
        for chain in plan.chains.values()
    ]
    clips = {name: {"gait": bool(move.gait)} for name, move in plan.clips.items()}
    return {"chains": chains, "clips": clips}


def _built(path: Path) -> Json:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError):
        return {}
