"""Measure one frame, and draw it for the page."""

from contextlib import suppress
from typing import Any

from ..heat.sheet import flatten
from ..layers.stored import read_layers
from ..mask.stored import read_cleaning
from ..mesh.stored import read_sheets
from ..model.anatomy import Anatomy
from ..plumbing.errors import InputError, Refusal
from ..plumbing.files import read_arrays, read_json, read_png, write_json
from ..plumbing.paths import frame_label
from ..plumbing.step import Job
from ..puppet.stored import read_character
from .invariants import broken_invariant
from .measures import RiggedFrame, measure_frame
from .plates import write_plates
from .rig import Rig
from .settings import MeasureSettings


def write_measure(job: Job[MeasureSettings]) -> None:
    settings = job.settings
    try:
        figures = _figures(job)
    except Refusal as refusal:
        figures = refusal.to_json()
        job.refusal = refusal
    mesh = anatomy = None
    with suppress(Refusal):  # a refused frame is drawn as far as it got
        mesh = read_sheets(job.input("mesh"))
        read_arrays(job.input("weights"))
        anatomy = Anatomy.from_json(read_json(job.input("handles")))
    picture = flatten(read_png(job.input("picture"), "RGBA"))
    mask = read_png(job.input("mask"), "L")
    write_plates(job.output_list("plates"), picture, mask, mesh, anatomy)
    write_json(
        job.output("measure"),
        {
            "figures": {"subject": settings.subject, "frame": settings.frame, **figures},
            "cleaning": read_cleaning(job.input("mask")),
        },
    )


def _figures(job: Job[MeasureSettings]) -> dict[str, Any]:
    frame = _read_frame(job, job.settings.frame, "")
    neighbour = None
    if job.settings.neighbour is not None:
        with suppress(Refusal):
            neighbour = _read_frame(job, job.settings.neighbour, "neighbour_")
    figures = measure_frame(frame, read_arrays(job.input("weights")), neighbour)
    return figures | {"renames": read_json(job.input("renames"))}


def _read_frame(job: Job[MeasureSettings], number: int, prefix: str) -> RiggedFrame:
    weights = read_arrays(job.input(f"{prefix}weights"))["weights"]
    character = read_character(job.input(f"{prefix}puppet"))
    for key, rows in (("weights", weights), ("puppet", character.weights)):
        if fault := broken_invariant(rows):
            raise InputError(
                f"{job.input(prefix + key).as_posix()}: the weights {fault}, so the proof fails.\n"
                "  This is a fault in Foundrig. Leave the frame out, and report it with its mask."
            )
    anatomy = Anatomy.from_json(read_json(job.input(f"{prefix}handles")))
    mesh, layers = (
        read_sheets(job.input(f"{prefix}mesh")),
        read_layers(job.input(f"{prefix}layers")),
    )
    return RiggedFrame(frame_label(number), Rig(mesh, layers, anatomy, weights), character)
