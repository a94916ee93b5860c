"""Giving a subject another body, without the settings that only the old one can follow."""

from collections.abc import Iterator
from typing import Any

from ..model.moves import PoseKey
from ..pipeline.settings import SubjectSettings
from ..plumbing.paths import frame_label
from ..settings.plans import read_plan
from .yaml_edit import Change


def change_body(subject: str, settings: SubjectSettings, body: str) -> list[Change]:
    """Return the changes that make it a built-in body. Props move to the trunk if need be."""
    return [(["subjects", subject, *place], value) for place, value in _changes(settings, body)]


def _changes(settings: SubjectSettings, body: str) -> Iterator[Change]:
    plan = read_plan(body)
    chains = plan.chains.values()
    bones = {segment.bone for chain in chains for segment in chain.segments}
    limbs = {group for chain in chains for group in chain.groups}
    yield ["body"], body
    for frame in settings.overrides:
        for key in ("joints", "absent", "layers", "hold"):
            yield ["overrides", frame_label(frame), key], None
    for name, clip in settings.clips.items():
        if (base := clip.built_on(name)) and base not in plan.clips:
            yield ["clips", name], None
        elif any(limb not in limbs for key in clip.keys for _, limb in key.limbs()):
            yield ["clips", name, "keys"], [_with_only(key, limbs) for key in clip.keys]
    for name, prop in settings.props.items():
        if prop.bone not in bones:
            yield ["props", name, "bone"], plan.trunk.segments[0].bone


def _with_only(key: PoseKey, limbs: set[str]) -> dict[str, Any]:
    stated: dict[str, Any] = {"at": key.at} | key.model_dump(exclude_unset=True)
    for channel, limb in key.limbs():
        if limb not in limbs:
            del stated[channel][limb]
    return {channel: value for channel, value in stated.items() if value != {}}
