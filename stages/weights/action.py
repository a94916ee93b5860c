"""Write one frame's weights."""

from ..layers.stored import read_layers
from ..mesh.stored import read_sheets
from ..model.anatomy import Anatomy
from ..plumbing.errors import Refusal
from ..plumbing.files import read_json, write_arrays, write_refusal
from ..plumbing.step import Job
from .bbw import solve_bbw
from .holds import read_holds
from .pins import pin_handles
from .settings import WeightSettings


def write_weights(job: Job[WeightSettings]) -> None:
    try:
        anatomy = Anatomy.from_json(read_json(job.input("handles")))
        sheets = read_sheets(job.input("mesh"))
        layers = read_layers(job.input("layers"))
        holds = read_holds(job.settings, anatomy.skeleton, layers)
        pins = pin_handles(sheets, anatomy, layers, holds)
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
