"""Write one frame's mesh."""

from contextlib import suppress

from ..layers.stored import read_layers
from ..model.anatomy import Anatomy
from ..plumbing.errors import Refusal
from ..plumbing.files import read_json, write_refusal
from ..plumbing.step import Job
from .settings import FrameMeshSettings
from .sheets import build_sheets
from .stored import write_sheets


def write_mesh(job: Job[FrameMeshSettings]) -> None:
    settings, skeleton = job.settings, None
    with suppress(Refusal):  # a frame whose joints were refused still gets a mesh
        skeleton = Anatomy.from_json(read_json(job.input("handles"))).skeleton
    try:
        layers = read_layers(job.input("layers"))
        sheets = build_sheets(layers, skeleton, vertices=settings.vertices, cuts=settings.cuts)
    except Refusal as refusal:
        write_refusal(job.output("mesh"), refusal)
        job.refusal = refusal
    else:
        write_sheets(job.output("mesh"), sheets)
