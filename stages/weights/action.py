"""Write one frame's weights."""

from ..layers.stored import read_layers
from ..mesh.stored import read_sheets
from ..model.anatomy import Anatomy
from ..plumbing.errors import Refusal
from ..plumbing.files import read_json, write_arrays, write_refusal
from ..plumbing.step import Job
from .bbw import solve_bbw
from .pins import pin_handles


def write_weights(job: Job[None]) -> None:
    try:
        anatomy = Anatomy.from_json(read_json(job.input("handles")))
        sheets = read_sheets(job.input("mesh"))
        pins = pin_handles(sheets, anatomy, read_layers(job.input("layers")))
    except Refusal as refusal:
        write_refusal(job.output("weights"), refusal)
        job.refusal = refusal
        return
    solution = solve_bbw(sheets.vertices, sheets.triangles, pins.pinned, pins.values)
    write_arrays(
        job.output("weights"),
        weights=solution.weights,
        raw=solution.raw,
        pinned=pins.pinned,
        values=pins.values,
        residual=solution.residual,
        held=pins.held,
    )
