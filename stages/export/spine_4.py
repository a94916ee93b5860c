"""A Spine 4.3 skeleton of ours, as Spine 4.2, 4.1 or 4.0 states it."""

from collections.abc import Iterator

from rigc.spine import PHYSICS_SETTINGS, TRANSFORM_MIXES

from ..spine.rig import Spec

RELEASES = {"4.2": "4.2.43", "4.1": "4.1.24", "4.0": "4.0.64", "3.8": "3.8.99"}
_FIRST_KEYED_INHERIT = "4.2"
_NO_MIX = dict.fromkeys(TRANSFORM_MIXES, 0)


def as_version(document: Spec, version: str) -> Spec:
    """Return the document for that version. Before 4.2, its physics must have been baked."""
    older = {key: value for key, value in document.items() if key != "constraints"}
    older["skeleton"] = document["skeleton"] | {"spine": RELEASES[version]}
    gains = {}
    for order, constraint in enumerate(document.get("constraints", ())):
        fields = {key: value for key, value in constraint.items() if key != "type"}
        if constraint["type"] == "transform":
            fields = _fold(constraint)
            gains[constraint["name"]] = fields["mixRotate"]
        elif constraint["type"] == "physics":
            fields = PHYSICS_SETTINGS | fields  # the defaults differ
        older.setdefault(constraint["type"], []).append(fields | {"order": order})
    animations = older.pop("animations")
    return older | {
        "animations": {name: _animation(each, gains, version) for name, each in animations.items()}
    }


def left_out(document: Spec, version: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each kind of key that `as_version` drops, with the animations that have it."""
    animations = document["animations"]
    yield (
        "the draw order folders of",
        [n for n, each in animations.items() if "drawOrderFolder" in each],
    )
    if version < _FIRST_KEYED_INHERIT:
        bones = {name: each.get("bones", {}).values() for name, each in animations.items()}
        yield (
            "the inherit keys of",
            [n for n in bones if any("inherit" in each for each in bones[n])],
        )


def _fold(constraint: Spec) -> Spec:
    """A leg's fold adds a multiple of its guide's turn, which was once a local, relative mix."""
    link = constraint["properties"]["rotate"]
    return {
        "name": constraint["name"],
        "bones": constraint["bones"],
        "target": constraint["source"],
        "local": True,
        "relative": True,
        "rotation": -link["offset"],
        **_NO_MIX,
        "mixRotate": link["to"]["rotate"]["scale"],
    }


def _animation(animation: Spec, gains: dict[str, float], version: str) -> Spec:
    older = {group: each for group, each in animation.items() if group != "drawOrderFolder"}
    if version < _FIRST_KEYED_INHERIT:
        older["bones"] = {
            bone: {name: keys for name, keys in timelines.items() if name != "inherit"}
            for bone, timelines in older.get("bones", {}).items()
        }
    if "transform" in older:
        older["transform"] = {
            name: [_fold_key(key, gains[name]) for key in keys]
            for name, keys in older["transform"].items()
        }
    if version < "4.1" and "attachments" in older:
        older["deform"] = {
            skin: {
                slot: {name: timelines["deform"] for name, timelines in attachments.items()}
                for slot, attachments in slots.items()
            }
            for skin, slots in older.pop("attachments").items()
        }
    return older


def _fold_key(key: Spec, gain: float) -> Spec:
    older = key | _NO_MIX | {"mixRotate": gain * key.get("mixRotate", 1)}
    if isinstance(curve := key.get("curve"), list):
        early, first, late, second = curve[:4]
        flat = [early, 0, late, 0] * (len(_NO_MIX) - 1)
        older["curve"] = [early, gain * first, late, gain * second, *flat]
    return older
