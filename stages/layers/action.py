"""Write one frame's layers."""

from pathlib import Path

from ..mask.stored import read_mask
from ..model.anatomy import Anatomy
from ..plumbing.errors import Refusal
from ..plumbing.files import read_json, read_png
from ..plumbing.step import Job
from .make import make_layers
from .settings import FrameLayerSettings
from .stored import write_layers, write_refused_layers


def write_frame_layers(job: Job[FrameLayerSettings]) -> None:
    try:
        mask = read_mask(job.input("mask"))
    except Refusal as refusal:
        write_refused_layers(job.output("layers"), refusal)
        job.refusal = refusal
        return
    layers = make_layers(
        read_png(job.input("picture"), "RGBA"),
        mask,
        _anatomy_if_found(job.input("handles")),
        cuts=job.settings.cuts,
        choke=job.settings.choke,
        neighbours=[read_png(path, "RGBA") for path in job.input_list("neighbours")],
    )
    write_layers(job.output("layers"), layers)


def _anatomy_if_found(path: Path) -> Anatomy | None:
    try:
        return Anatomy.from_json(read_json(path))
    except Refusal:
        return None
