"""Paint the set, and work out once what light gets past the pieces that never move."""

from typing import BinaryIO

import numpy as np

from ...plumbing.step import Job
from .lights import Source
from .lit import TEXELS
from .rays import openness
from .settings import ScenerySettings
from .stage import Stage
from .textures import halvings, plan_textures

MAX_LEVELS = 14


def write_scenery(job: Job[ScenerySettings]) -> None:
    stage = Stage(job.settings)
    folder = job.output("scenery")
    folder.mkdir(exist_ok=True)
    # Plain files, so that each segment maps them instead of reading them.
    with (folder / TEXELS).open("wb") as file:
        textures = _write_texels(stage, file)
    for name, array in (textures | _light(stage)).items():
        np.save(folder / f"{name}.npy", array)


def _write_texels(stage: Stage, file: BinaryIO) -> dict[str, np.ndarray]:
    """`levels` gives each face's scales as an offset in texels, a width and a height."""
    levels = np.zeros((len(stage.faces), MAX_LEVELS, 3), np.int64)
    repeats = np.zeros((len(stage.faces), 2))
    file.write(bytes(4))  # an empty file cannot be mapped
    for plan in plan_textures(stage.faces, stage.settings):
        picture = plan.paint()
        for index in plan.faces:
            face = stage.faces[index]
            repeats[index] = plan.repeats_on(face, stage.settings.pieces[face.piece].surface.tile)
        for number, level in enumerate(halvings(picture, repeating=plan.repeating)):
            levels[plan.faces, number:] = file.tell() // 4, level.shape[1] - 1, level.shape[0] - 1
            file.write(level.data)
    return {"levels": levels, "repeats": repeats}


def _light(stage: Stage) -> dict[str, np.ndarray]:
    points, normals = stage.points_and_normals()
    sources = [Source(light) for light in stage.settings.lights.values()]
    shone = [source.shine(points, normals, stage.fixed_blocks) for source in sources]
    amounts, reached = (np.array(each) for each in zip(*shone, strict=True))
    ambient = [source.light.kind == "ambient" for source in sources]
    amounts[ambient] *= openness(points, normals, stage.fixed_blocks)
    return {"amounts": amounts, "reached": reached}
