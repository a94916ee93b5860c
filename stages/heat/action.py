"""Write one frame's heat map."""

from ..mesh.stored import read_sheets
from ..model.anatomy import Anatomy
from ..plumbing.errors import Refusal
from ..plumbing.files import read_arrays, read_json, read_png, write_png
from ..plumbing.step import Job
from .draw import heat_sheet, refusal_sheet
from .sheet import flatten


def write_heat(job: Job[None]) -> None:
    picture = flatten(read_png(job.input("picture"), "RGBA"))
    try:
        weights = read_arrays(job.input("weights"))["weights"]
    except Refusal as refusal:
        sheet = refusal_sheet(picture, read_png(job.input("mask"), "L"), refusal)
        job.refusal = refusal
    else:
        anatomy = Anatomy.from_json(read_json(job.input("handles")))
        sheet = heat_sheet(picture, read_sheets(job.input("mesh")), weights, anatomy)
    write_png(job.output("heat"), sheet)
