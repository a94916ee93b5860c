"""Read one frame's rig, and write its puppet."""

from ..geometry.mesh import Mesh
from ..handles.anatomy import Anatomy
from ..plumbing.errors import Refusal
from ..plumbing.files import read_arrays, read_json, read_png, write_refusal
from ..plumbing.step import Job
from .build import build_puppet
from .model import write_puppet
from .settings import Budget


def make_puppet(job: Job[Budget]) -> None:
    try:
        weights = read_arrays(job.input("weights"))["weights"]
        puppet = build_puppet(
            read_png(job.input("picture"), "RGBA"),
            read_png(job.input("mask"), "L"),
            Mesh(**read_arrays(job.input("mesh"))),
            Anatomy.from_json(read_json(job.input("handles"))),
            weights,
            job.settings,
        )
    except Refusal as refusal:
        write_refusal(job.output("puppet"), refusal)
        job.refusal = refusal
    else:
        write_puppet(job.output("puppet"), puppet)
