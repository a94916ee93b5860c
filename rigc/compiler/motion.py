"""The motion spec's animations."""

from dataclasses import dataclass

from ..errors import unknown
from ..kinds import BOOLEAN, NAME, NON_NEGATIVE, Mismatch, list_of, numbers
from ..node import Node
from ..spine import Json
from .deform import attachment_timelines
from .keys import Budget, Keyer
from .rig import Rig
from .timelines import constraint_timelines, draw_order, draw_order_folders, events
from .tracks import add_track

MOTION_FIELDS = ("spec", "archetype", "cut", "easings", "groups", "setup", "physics")
ANIMATION_FIELDS = ("duration", "loop", "tracks", "drawOrder", "events", "ik", "transform")
GROUPS = ("slots", "bones", "ik", "transform", "path", "physics", "slider", "attachments")


@dataclass(frozen=True)
class MixTable:
    default: float
    pairs: list[tuple[str, str, float]]


def read_animations(motion: Node, rig: Rig) -> dict[str, Json]:
    motion.allow(*MOTION_FIELDS, "animations", "mix")
    motion.require("animations", "an object; {} gives a static rig")
    easings_node, groups_node = motion.child("easings"), motion.child("groups")
    easings = {name: easings_node.need(name, numbers(4)) for name in easings_node.names()}
    groups = {name: groups_node.need(name, list_of(NAME, 1)) for name in groups_node.names()}
    animations, budget = {}, Budget()
    for name, node in motion.child("animations").entries():
        keyer = Keyer(node, easings, budget)
        animations[name] = _animation(node, rig, groups, keyer)
        keyer.check_duration()
        rig.facts.durations[name] = keyer.duration
        if keyer.has_raw_curves:
            rig.facts.raw_curves.add(name)
    return animations


def _animation(node: Node, rig: Rig, groups: dict[str, list[str]], keyer: Keyer) -> Json:
    node.allow(*ANIMATION_FIELDS, "deform", "sequence", "drawOrderFolder")
    node.get("loop", BOOLEAN)
    node.require("tracks", "an array, which may be empty")
    animation: Json = {group: {} for group in GROUPS}
    for track in node.items("tracks"):
        add_track(animation, track, rig, groups, keyer)
    for kind in ("ik", "transform"):
        animation[kind] = constraint_timelines(node, kind, rig, keyer)
    animation["attachments"] = attachment_timelines(node, rig, keyer)
    animation["drawOrder"] = draw_order(node, rig, keyer)
    animation["drawOrderFolder"] = draw_order_folders(node, rig, keyer)
    animation["events"] = events(node, rig, keyer)
    return {group: timelines for group, timelines in animation.items() if timelines}


def read_mix(motion: Node, animations: dict[str, Json]) -> MixTable | None:
    if not motion.has("mix"):
        return None
    node = motion.child("mix")
    node.allow("default", "pairs")
    pairs = node.get("pairs", list_of(_mix_pair), [])
    for name in dict.fromkeys(name for pair in pairs for name in pair[:2]):
        if name not in animations:
            node.warn(unknown("animation", name, animations), "pairs")
            break
    return MixTable(node.get("default", NON_NEGATIVE, 0), pairs)


def _mix_pair(value: object) -> tuple[str, str, float]:
    if not isinstance(value, list) or len(value) != 3:
        raise Mismatch(value, "[from, to, seconds]")
    return NAME(value[0]), NAME(value[1]), NON_NEGATIVE(value[2])
