"""Write one frame's handles.json."""

from ..mask.stored import read_mask
from ..plumbing.errors import Refusal
from ..plumbing.files import read_png, write_json, write_refusal
from ..plumbing.step import Job
from .find import find_anatomy
from .settings import HandleSettings


def write_handles(job: Job[HandleSettings]) -> None:
    settings = job.settings
    try:
        mask = read_mask(job.input("mask")) >= 128
        anatomy = find_anatomy(
            mask,
            read_png(job.input("picture")),
            plan=settings.plan,
            facing=settings.facing,
            override=settings.override,
            place=settings.place,
        )
    except Refusal as refusal:
        job.refusal = refusal
        write_refusal(job.output("handles"), refusal)
        return
    for warning in anatomy.warnings:
        job.warn(warning)
    write_json(job.output("handles"), anatomy.to_json())
