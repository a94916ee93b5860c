"""Write each frame's renames.json: where its limbs' names disagree with the frames around it."""

from contextlib import suppress

from ..model.anatomy import Anatomy
from ..plumbing.errors import Refusal
from ..plumbing.files import read_json, write_json
from ..plumbing.paths import frame_label
from ..plumbing.step import Job
from .sequence import follow_limbs, odd_facings
from .settings import SequenceSettings


def write_limbs(job: Job[SequenceSettings]) -> None:
    anatomies = {}
    for frame, path in zip(job.settings.frames, job.input_list("handles"), strict=True):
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
