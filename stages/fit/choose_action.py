"""Settle which view a fit poses."""

import shutil

from ..plumbing.errors import InputError, Refusal
from ..plumbing.files import write_json
from ..plumbing.paths import frame_label
from ..plumbing.step import Job
from ..puppet.stored import read_character
from .choose import separation
from .paths import VIEW_FRAME, VIEW_PUPPET
from .settings import ViewJob


def write_choice(job: Job[ViewJob]) -> None:
    paths = dict(zip(job.settings.candidates, job.input_list("puppets"), strict=True))
    scores, refusals = {}, {}
    for frame, path in paths.items():
        try:
            scores[frame] = separation(read_character(path))
        except Refusal as refusal:
            refusals[frame] = refusal
    if not scores:
        frame, reason = next(iter(refusals.items()))
        others = f", nor could the other {len(paths) - 1} that it may use" * (len(paths) > 1)
        raise InputError(
            f"pipeline.yaml: {job.settings.place} needs {frame_label(frame)}, which could not be "
            f"rigged{others}.\n  {reason}\n"
            "  Set `rig` to a frame that shows the subject whole, or correct this one."
        )
    best = max(scores, key=scores.__getitem__)
    folder = job.output("view")
    folder.mkdir(exist_ok=True)
    write_json(folder / VIEW_FRAME, best)
    shutil.copyfile(paths[best], folder / VIEW_PUPPET)
