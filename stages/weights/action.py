"""Write one frame's weights."""

from ..geometry.mesh import Mesh
from ..handles.anatomy import Anatomy
from ..plumbing.errors import Refusal
from ..plumbing.files import read_arrays, read_json, write_arrays, write_refusal
from ..plumbing.step import Job
from .seams import solve_rig


def write_weights(job: Job[None]) -> None:
    try:
        anatomy = Anatomy.from_json(read_json(job.input("handles")))
        mesh = Mesh(**read_arrays(job.input("mesh")))
        solution, pinned, values = solve_rig(mesh, anatomy)
    except Refusal as refusal:
        write_refusal(job.output("weights"), refusal)
        job.refusal = refusal
        return
    write_arrays(
        job.output("weights"),
        weights=solution.weights,
        raw=solution.raw,
        pinned=pinned,
        values=values,
        residual=solution.residual,
    )
