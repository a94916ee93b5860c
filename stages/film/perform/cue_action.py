"""Play a segment's skeletons with rigc's runtime, and write down what is to be drawn."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from rigc.runtime import load_skeleton, save_draws

from ...plumbing.files import read_json
from ...plumbing.step import Job
from ..cue import ATLAS, DRAWS, Mark, Moment, actor_folder, write_moments
from ..layout import ANIMATION, BLOCKING, excerpt_folder
from ..score.timeline import SegmentTimelines, Timeline
from ..score.tracks import value_at
from .resolved import resolved

LEVER = 0.2  # actor heights along a bone, so that its turning shows as well as its moving


def write_cue(job: Job[SegmentTimelines | None]) -> None:
    for index, timeline in enumerate(resolved(job, SegmentTimelines).excerpts):
        folders = (
            excerpt_folder(each, index) for each in (job.input("skeletons"), job.output("cue"))
        )
        _write_excerpt(timeline, *folders)


def _write_excerpt(timeline: Timeline, skeletons: Path, cue: Path) -> None:
    cue.mkdir(exist_ok=True)
    marks = {
        name: list(_play(timeline, name, blocking, skeletons, cue))
        for name, blocking in read_json(skeletons / BLOCKING).items()
    }
    moments = [
        Moment(
            frame=timeline.first + index,
            camera=list(timeline.camera_at(time)),
            pieces={name: list(value_at(track, time)) for name, track in timeline.pieces.items()},
            lights={name: value_at(track, time)[0] for name, track in timeline.lights.items()},
            on_stage=[n for n, p in timeline.parts.items() if p.on_stage(time)],
            actors={name: mark for name, own in marks.items() if (mark := own[index])},
            shot=timeline.shot,
        )
        for index, time in enumerate(timeline.times)
    ]
    write_moments(cue, moments)


def _play(
    timeline: Timeline, name: str, blocking: dict[str, Any], skeletons: Path, cue: Path
) -> Iterator[Mark | None]:
    source, folder = actor_folder(skeletons, name), actor_folder(cue, name)
    skeleton = load_skeleton(source)
    poses = [skeleton.pose(ANIMATION, index / timeline.fps) for index in range(timeline.count)]
    draws = [pose.draws() for pose in poses]
    folder.mkdir(parents=True)
    save_draws(folder / DRAWS, draws)
    for file in {ATLAS, *(draw.page for frame in draws for draw in frame)}:
        shutil.copyfile(source / file, folder / file)
    part = timeline.parts[name]
    for time, pose, drawn, mark in zip(
        timeline.times, poses, draws, blocking["marks"], strict=True
    ):
        if not mark:
            yield None
            continue
        tall = blocking["height"] / blocking["unit"]
        label = drawn[0].attachment.partition("/")[0] if drawn else ""
        own = [b for b in skeleton.bones if b.startswith(f"{label}/") and b.endswith("_skin")]
        matrices = pose.world([skeleton.bones[bone] for bone in ("flip", *own)])
        place = matrices[0] * [tall, tall, 1]
        points = matrices[1:] @ [LEVER * tall, 0, 1]
        unplaced = ((points - place[:, 2]) @ np.linalg.pinv(place[:, :2]).T).round(7)
        yield Mark(
            view=f"{label} mirrored" if place[0, 0] < 0 else label,
            spot=mark[0],
            axis=mark[1],
            place=place.tolist(),
            bones=dict(
                zip((bone.partition("/")[2] for bone in own), unplaced.tolist(), strict=True)
            ),
            height=blocking["height"],
            silhouette=part.silhouette,
            shadow=part.shadow,
            opacity=value_at(part.opacity, time)[0],
            props=[draw.slot for draw in drawn if draw.slot in blocking["props"]],
        )
