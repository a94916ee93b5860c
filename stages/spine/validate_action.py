"""Run rigc's assertions on the skeleton as it lies on disk."""

from rigc.validation import validate

from ..plumbing.errors import InputError
from ..plumbing.files import write_json
from ..plumbing.step import Job


def write_validation(job: Job[None]) -> None:
    report = validate(job.input("skeleton"))
    if not report.ok:
        raise InputError(f"{job.input('skeleton').as_posix()} is not valid.\n{report}")
    write_json(job.output("report"), report.to_json())
