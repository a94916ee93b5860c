"""Writes a subject's raw SAM masks, the same as polygons, and the flagged frames."""

import hashlib
import importlib.metadata
import itertools
from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from ..mask.prompts import SamSettings
from ..mask.rings import trace_rings, write_polygons
from ..mask.stored import read_mask, write_mask
from ..plumbing.errors import InputError
from ..plumbing.files import write_json
from ..plumbing.step import Job
from .extra import PACKAGES, has_extra, install_advice
from .flags import Flag, Watch
from .glimpse import Segmenter
from .settings import TrackSettings
from .store import chain_key
from .tracking import track
from .walks import plan_walks

ADVICE = {
    "cut": "the scene cuts at {}. If the subject is in the new shot, add a box there",
    "lost": "the subject is lost at {}. Add a box where it is back in view",
    "jump": "the mask's area jumps at {}. If it is wrong there, add include or exclude points",
    "unmet": "the mask goes against a point at {}. Move the point, or add a box there",
}


def write_track(job: Job[TrackSettings]) -> None:
    settings = job.settings
    if not settings.sam.prompts:
        raise InputError(
            f"pipeline.yaml: subjects.{settings.subject}.mask.sam has no prompt.\n"
            f"  {job.input('grid').as_posix()} shows a frame with its pixel coordinates. Read "
            "a box around the subject from it, and write\n"
            "    sam: {prompts: [{frame: NUMBER, box: [left, top, right, bottom]}]}"
        )
    if not has_extra():
        raise InputError(
            f"pipeline.yaml: subjects.{settings.subject}.mask uses SAM, which is not installed. "
            f"Run\n{install_advice()}"
        )
    paths = dict(zip(settings.frames, job.output_list("masks"), strict=True))
    total = len(set().union(*plan_walks(settings.sam.prompts, settings.frames)))
    watch, identity = Watch(), _identity(job)
    load = partial(_load, settings.sam.model_copy(update={"prompts": ()}), identity)
    for frame, mask in track(job.input("source"), settings, load, identity, job.cache, watch):
        job.report(f"frame {len(watch.areas)} of {total}")
        if frame in paths:
            write_mask(paths[frame], mask * np.uint8(255))
    outlines = ((frame, trace_rings(read_mask(path) > 0)) for frame, path in paths.items())
    write_polygons(job.output("polygons"), (settings.height, settings.width), outlines)
    flags = watch.flags()
    areas = {str(frame): area for frame, area in sorted(watch.areas.items())}
    write_json(job.output("report"), {"flags": [asdict(flag) for flag in flags], "areas": areas})
    for kind, advice in ADVICE.items():
        if found := [flag for flag in flags if flag.kind == kind]:
            job.warn(advice.format(_frames(found)))


@lru_cache(maxsize=1)
def _load(settings: SamSettings, identity: bytes) -> Segmenter:
    """A worker that stays keeps the model until its identity changes."""
    # Importing torch takes seconds, and a track that is all in the store does not need it.
    from .loading import load_network

    return load_network(settings)


def _identity(job: Job[TrackSettings]) -> bytes:
    """Digest all but the footage and prompts that SAM's answers depend on."""
    files = sorted(Path(__file__).parent.glob("*.py"))
    if "model" in job.inputs:
        files += sorted(path for path in job.input("model").iterdir() if path.is_file())
    parts = [job.settings.sam.model_dump_json(exclude={"prompts"}).encode()]
    parts += [importlib.metadata.version(package).encode() for package in PACKAGES]
    for path in files:
        with path.open("rb") as file:
            parts.append(hashlib.file_digest(file, "sha256").digest())
    return chain_key(*parts)


def _frames(flags: Sequence[Flag]) -> str:
    """Name frames as pipeline.yaml does: "frames 3, 7-12"."""
    runs = [
        [flag.frame for _, flag in run]
        for _, run in itertools.groupby(enumerate(flags), lambda item: item[1].frame - item[0])
    ]
    names = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return f"frame{'s' * (len(flags) > 1)} {', '.join(names)}"
