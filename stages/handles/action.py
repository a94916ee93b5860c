"""Settle the limbs' names across a subject's frames, and write each frame's handles.json."""

from contextlib import suppress

from ..mask.stored import read_mask
from ..model.anatomy import Anatomy
from ..plumbing.errors import Refusal
from ..plumbing.files import read_json, write_json, write_refusal
from ..plumbing.paths import frame_label
from ..plumbing.step import Job
from .find import finish
from .sequence import follow_limbs, odd_facings
from .settings import HandleSettings, SequenceSettings
from .sides import exchanged


def write_limbs(job: Job[SequenceSettings]) -> None:
    """Write each frame's renames.json: the limbs whose names its neighbours exchange."""
    anatomies = {}
    for frame, path in zip(job.settings.frames, job.input_list("joints"), strict=True):
        with suppress(Refusal):
            anatomies[frame] = Anatomy.from_json(read_json(path))
    for frame in odd_facings(anatomies):
        job.warn(
            f"{frame_label(frame)} faces {anatomies[frame].facing}, and the frames on both sides "
            "of it face the other way. If it is wrong, set facing in its overrides."
        )
    renames = follow_limbs(anatomies)
    for frame, path in zip(job.settings.frames, job.output_list("renames"), strict=True):
        write_json(path, renames.get(frame, {}))


def write_handles(job: Job[HandleSettings]) -> None:
    try:
        anatomy = Anatomy.from_json(read_json(job.input("joints")))
        if "renames" in job.inputs:
            anatomy = exchanged(anatomy, read_json(job.input("renames")))
        mask = read_mask(job.input("mask")) >= 128
        anatomy = finish(anatomy, mask, job.settings.added, job.settings.place)
    except Refusal as refusal:
        job.refusal = refusal
        write_refusal(job.output("handles"), refusal)
        return
    for warning in anatomy.warnings:
        job.warn(warning)
    write_json(job.output("handles"), anatomy.to_json())
