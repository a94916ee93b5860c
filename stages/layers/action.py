"""Write one frame's layers."""

from functools import partial

from ..handles.stored import anatomy_if_found
from ..mask.stored import read_mask
from ..plumbing.errors import Refusal
from ..plumbing.files import read_png
from ..plumbing.step import Job
from .make import make_layers
from .settings import FrameLayerSettings
from .stored import write_layers, write_refused_layers
from .user.corrections import CorrectedFrame
from .user.psd import psd_bytes


def write_frame_layers(job: Job[FrameLayerSettings]) -> None:
    try:
        mask = read_mask(job.input("mask"))
    except Refusal as refusal:
        write_refused_layers(job.output("layers"), refusal)
        job.refusal = refusal
        return
    settings, anatomy = job.settings, anatomy_if_found(job.input("handles"))
    frame = CorrectedFrame(
        read_png(job.input("picture"), "RGBA"), mask, anatomy, settings, job.warn
    )
    neighbours = [read_png(path, "RGBA") for path in job.input_list("neighbours")]
    layers = frame.layers(
        partial(
            make_layers,
            anatomy=anatomy,
            cuts=settings.cuts,
            choke=settings.choke,
            pixel_art=settings.pixel_art,
            neighbours=neighbours,
        )
    )
    write_layers(job.output("layers"), layers)
    (job.output("layers") / "layers.psd").write_bytes(psd_bytes(layers, *mask.shape[::-1]))
