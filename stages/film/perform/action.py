"""Perform a segment: one validated skeleton for each actor who appears in it."""

from collections.abc import Mapping
from pathlib import Path

from ...plumbing.files import write_json
from ...plumbing.step import Job
from ...spine.emit import write_skeleton
from ...spine.rig import Cast
from ..cue import actor_folder
from ..layout import ANIMATION, BLOCKING, excerpt_folder
from ..score.timeline import SegmentTimelines, Timeline
from .animation import performance
from .blocking import stance_at
from .resolved import resolved
from .role import Role
from .swaps import stretches


def write_performance(job: Job[SegmentTimelines | None]) -> None:
    roles = {path.name: Role(path) for path in job.input_list("roles")}
    for index, timeline in enumerate(resolved(job, SegmentTimelines).excerpts):
        _perform(timeline, roles, excerpt_folder(job.output("skeletons"), index))


def _perform(timeline: Timeline, roles: Mapping[str, Role], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    blocking = {}
    for name, part in timeline.parts.items():
        role = roles[name]
        stances = [
            stance_at(role, part, timeline, time, stretch)
            for time, stretch in zip(timeline.times, stretches(role, part, timeline), strict=True)
        ]
        labels = list(dict.fromkeys(stance.label for stance in stances if stance))
        if not labels:
            continue
        characters = {label: role.character(label) for label in labels}
        scales = {label: role.scales[label] for label in labels}
        cast = Cast(name, characters, labels[0], scales, crisp=role.crisp)
        animation = performance(role, part, timeline, cast, stances)
        actor_folder(folder, name).mkdir(parents=True)
        write_skeleton(actor_folder(folder, name), cast, {ANIMATION: animation})
        marks = [each and [each.spot.tolist(), each.axis.tolist()] for each in stances]
        blocking[name] = {"height": role.height, "unit": role.unit, "marks": marks}
        blocking[name]["props"] = role.props
    write_json(folder / BLOCKING, blocking)
