"""Read one frame's rig, and write its character."""

from ..layers.stored import read_layers
from ..mask.stored import SOLID, read_mask
from ..mesh.stored import read_sheets
from ..model.anatomy import Anatomy
from ..plumbing.errors import Refusal
from ..plumbing.files import read_arrays, read_json, write_refusal
from ..plumbing.step import Job
from .build import build_character
from .settings import PuppetSettings
from .stored import write_character


def make_puppet(job: Job[PuppetSettings]) -> None:
    try:
        solved = read_arrays(job.input("weights"))
        character = build_character(
            read_mask(job.input("mask")) >= SOLID,
            Anatomy.from_json(read_json(job.input("handles"))),
            read_layers(job.input("layers")),
            read_sheets(job.input("mesh")),
            solved["weights"],
            job.settings.budget,
            held=solved["held"],
            cuts=job.settings.cuts,
        )
    except Refusal as refusal:
        write_refusal(job.output("puppet"), refusal)
        job.refusal = refusal
    else:
        write_character(job.output("puppet"), character)
