"""Settle which view a fit poses."""

import shutil
from statistics import fmean

from ..plumbing.errors import InputError
from ..plumbing.files import write_json
from ..plumbing.paths import frame_label
from ..plumbing.step import Job
from ..spine.trial import try_views
from .paths import VIEW_FRAME, VIEW_PUPPET
from .settings import ViewJob

REMOTE = 4.0  # a quarter of the range from the average frame counts as one flaw


def write_choice(job: Job[ViewJob]) -> None:
    paths = dict(zip(job.settings.candidates, job.input_list("puppets"), strict=True))
    trial = try_views(paths)
    if not trial.rigged:
        frame, reason = next(iter(trial.refusals.items()))
        others = f", nor could the other {len(paths) - 1} that it may use" * (len(paths) > 1)
        raise InputError(
            f"pipeline.yaml: {job.settings.place} needs {frame_label(frame)}, which could not be "
            f"rigged{others}.\n  {reason}\n"
            "  Set `rig` to a frame that shows the subject whole, or correct this one."
        )
    best = min(trial.costs, key=lambda view: trial.costs[view] + _remoteness(view, job.settings))
    folder = job.output("view")
    folder.mkdir(exist_ok=True)
    write_json(folder / VIEW_FRAME, best)
    shutil.copyfile(paths[best], folder / VIEW_PUPPET)


def _remoteness(view: int, settings: ViewJob) -> float:
    """A subject's angle and shape drift, so a view explains the frames near it best."""
    if not settings.frames:
        return 0
    span = settings.frames[-1] - settings.frames[0]
    return REMOTE * min(fmean(abs(frame - view) for frame in settings.frames) / span, 0.5)
