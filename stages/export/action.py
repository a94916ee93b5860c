"""Write a subject's skeleton for each of its targets."""

from ..plumbing.step import Job
from .emitted import Emitted
from .settings import TARGETS, TargetSettings
from .targets import write_target


def write_exports(job: Job[TargetSettings]) -> None:
    job.output("export").mkdir()
    if not job.settings.targets:
        job.warn(
            f"Nothing was exported. List some of {', '.join(TARGETS)} in pipeline.yaml, "
            f"under subjects.{job.settings.subject}.export.targets."
        )
        return
    emitted = Emitted(job.input("skeleton"))
    for target in job.settings.targets:
        for loss in write_target(job.output("export") / target, target, emitted, job.settings):
            job.warn(f"{target}: {loss}")
