"""Write one frame's mesh."""

from ..mask.stored import read_mask
from ..plumbing.errors import Refusal
from ..plumbing.files import write_arrays, write_refusal
from ..plumbing.step import Job
from .settings import FrameMeshSettings
from .triangulate import build_mesh


def write_mesh(job: Job[FrameMeshSettings]) -> None:
    try:
        mask = read_mask(job.input("mask")) > 127
        mesh = build_mesh(mask, vertices=job.settings.vertices, cuts=job.settings.cuts)
    except Refusal as refusal:
        write_refusal(job.output("mesh"), refusal)
        job.refusal = refusal
    else:
        write_arrays(job.output("mesh"), vertices=mesh.vertices, triangles=mesh.triangles)
