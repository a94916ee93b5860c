"""Assertions about timelines."""

from collections.abc import Mapping
from itertools import pairwise

from ..errors import show, unknown
from ..kinds import are_numbers, is_index, is_number
from ..outline import FLOAT32_MAX, Attachment, Timeline
from ..spine import FRAME, KEY_FIELDS, TICK, Json, curve_channels
from .loading import missing
from .subject import Problems, Skip, Subject, some

FLOAT32_STEP = 2**-23  # relative
# Handles in 0-1 form, read as seconds, miss their span by more than this share of it.
HANDLE_OVERSHOOT = 0.1


def is_sound_curve(curve: object, channels: int) -> bool:
    if isinstance(curve, list):
        return len(curve) == 4 * channels and are_numbers(curve, FLOAT32_MAX)
    return curve == "stepped"


def curve_lengths(subject: Subject) -> Problems:
    for timeline in subject.skeleton.timelines:
        channels = curve_channels(timeline.group, timeline.kind)
        if channels is None:
            yield f"{timeline}: {unknown('timeline', timeline.kind, KEY_FIELDS[timeline.group])}"
            continue
        for index, key in enumerate(timeline.keys):
            if "curve" in key and not (channels and is_sound_curve(key["curve"], channels)):
                needed = f'"stepped" or {4 * channels} finite numbers' if channels else "absent"
                found = show(key["curve"])
                yield f"{timeline}: key {index} has the curve {found}; it must be {needed}"


def durations_match(subject: Subject) -> Problems:
    stated, found = subject.facts.durations, subject.skeleton.durations
    if not stated and not found:
        raise Skip("the rig is static")
    for name in sorted(stated.keys() ^ found.keys()):
        has, lacks = ("motion spec", "skeleton") if name in stated else ("skeleton", "motion spec")
        yield f"animation {show(name)} is in the {has} but not in the {lacks}; build again"
    for name, duration in stated.items():
        end = found.get(name, duration)
        if not duration - FRAME - TICK <= end <= duration + TICK + duration * FLOAT32_STEP:
            yield f"animation {show(name)} ends at {end} s; the motion spec says {duration} s"


def draw_order_resolves(subject: Subject) -> Problems:
    skeleton = subject.skeleton
    timelines = skeleton.in_group("drawOrder", "drawOrderFolder")
    for timeline in some(timelines, "draw order timelines"):
        places = skeleton.slot_index
        if timeline.group == "drawOrderFolder":
            places = {name: index for index, name in enumerate(timeline.target)}
        for index, key in enumerate(timeline.keys):
            for fault in _offset_faults(key.get("offsets") or [], places):
                yield f"{timeline}: key {index}: {fault}"


def _offset_faults(offsets: list[Json], places: Mapping[str, int]) -> Problems:
    previous, moved, taken = -1, set(), set()
    for entry in offsets:
        name, offset = entry["slot"], entry.get("offset")
        if name not in places:
            yield unknown("slot", name, places)
            continue
        slot, place = f"slot {show(name)}", places[name]
        if name in moved:
            yield f"{slot} is moved twice; keep one offset"
        elif place < previous:
            yield f"{slot} is out of setup order, which hangs Spine's loader; sort the offsets"
        elif not (is_number(offset) and is_index(place + entry["offset"], len(places))):
            most = len(places) - 1 - place
            yield f"{slot} has the offset {show(offset)}; it must be {-place} to {most}"
        elif place + entry["offset"] in taken:
            yield f"{slot} lands where another slot does; change its offset"
        else:
            taken.add(place + entry["offset"])
        previous = max(previous, place)
        moved.add(name)


def _unsorted(timeline: Timeline) -> Problems:
    if timeline.times != sorted(timeline.times):
        earlier, later = next((a, b) for a, b in pairwise(timeline.times) if b < a)
        yield f"{timeline}: a key at {later} s follows one at {earlier} s; sort the keys by time"


def events_resolve(subject: Subject) -> Problems:
    events = subject.skeleton.events
    for timeline in some(subject.skeleton.in_group("events"), "event timelines"):
        yield from _unsorted(timeline)
        for key in timeline.keys:
            yield from missing(timeline, "event", key["name"], events)
            silent = key["name"] in events and not events[key["name"]].get("audio")
            if silent and ("volume" in key or "balance" in key):
                yield f"{timeline}: {show(key['name'])} sets volume or balance, but has no audio"


def constraint_targets(subject: Subject) -> Problems:
    skeleton = subject.skeleton
    for timeline in some(skeleton.in_group("ik", "transform"), "ik or transform timelines"):
        known = skeleton.constraint_names[timeline.group]
        yield from missing(timeline, f"{timeline.group} constraint", timeline.target[0], known)
        if not timeline.keys:
            yield f"{timeline}: it has no keys; add one, or remove it"


def deforms_fit(subject: Subject) -> Problems:
    skeleton = subject.skeleton
    deforms = [each for each in skeleton.in_group("attachments") if each.kind == "deform"]
    for timeline in some(deforms, "deform timelines"):
        skin, slot, placeholder = timeline.target
        attachment = skeleton.attachments.get((skin, slot, placeholder))
        if attachment is None or attachment.type in ("region", "point"):
            yield f"{timeline}: that skin and slot have no such attachment with vertices"
        elif not timeline.keys:
            yield f"{timeline}: it has no keys; add one, or remove it"
        elif not attachment.is_linked:
            yield from _runs_fit(timeline, attachment)


def _runs_fit(timeline: Timeline, attachment: Attachment) -> Problems:
    pairs = sum(map(len, attachment.bindings)) or attachment.vertex_count
    for index, key in enumerate(timeline.keys):
        run, offset = key.get("vertices"), key.get("offset", 0)
        if run is None:
            continue
        if not are_numbers(run, FLOAT32_MAX):
            yield f"{timeline}: key {index} has the vertices {show(run)}; they must be finite"
        elif not is_index(offset, 2 * pairs - len(run) + 1):
            yield (
                f"{timeline}: key {index} writes {len(run)} numbers from index {show(offset)}; "
                f"they must fit in {2 * pairs}"
            )


def times_ascend(subject: Subject) -> Problems:
    for timeline in subject.skeleton.timelines:
        if timeline.group != "events":
            yield from _unsorted(timeline)


def handles_absolute(subject: Subject) -> Problems:
    for timeline in subject.skeleton.timelines:
        # The compiler itself made the handles of every other animation.
        if subject.known and timeline.animation not in subject.known.raw_curves:
            continue
        for index, key in enumerate(timeline.keys[:-1]):
            curve = key.get("curve")
            if are_numbers(curve) and curve and _is_normalised(curve, timeline, index):
                start, end = timeline.times[index : index + 2]
                yield (
                    f"{timeline}: key {index} has the curve {show(curve)}, in 0-1 form; handles "
                    f"must be in seconds, here {start} to {end}, and in the key's own units"
                )


def _is_normalised(curve: list[float], timeline: Timeline, index: int) -> bool:
    if min(curve) < 0 or max(curve) > 1:
        return False
    start, end = timeline.times[index : index + 2]
    margin = HANDLE_OVERSHOOT * (end - start) + FRAME
    if min(curve[::2]) < start - margin or max(curve[::2]) > end + margin:
        return True
    # Over the first second the times cannot tell, but handles at exactly 0 and 1 can.
    fields = KEY_FIELDS[timeline.group].get(timeline.kind) or ("",)
    first, last = (timeline.keys[i].get(fields[0], 0) for i in (index, index + 1))
    return curve[1:4:2] == [0, 1] and are_numbers([first, last]) and min(abs(first), abs(last)) > 2
