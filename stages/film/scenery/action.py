"""Paint the set, and work out once what light gets past the pieces that never move."""

import numpy as np

from ...plumbing.step import Job
from .lights import Source
from .rays import openness
from .settings import ScenerySettings
from .stage import Stage
from .textures import halvings, texture

MAX_LEVELS = 14


def write_scenery(job: Job[ScenerySettings]) -> None:
    stage = Stage(job.settings)
    folder = job.output("scenery")
    folder.mkdir(exist_ok=True)
    # Plain .npy files, so that each segment maps them instead of reading them.
    for name, array in (_textures(stage) | _light(stage)).items():
        np.save(folder / f"{name}.npy", array)


def _textures(stage: Stage) -> dict[str, np.ndarray]:
    """`levels` gives each face's scales as an offset into `texels`, a width and a height."""
    texels = [np.zeros(0, np.uint32)]
    levels = np.zeros((len(stage.faces), MAX_LEVELS, 3), np.int64)
    painted: dict[tuple[str, tuple[float, float]], int] = {}
    offset = 0
    for index, face in enumerate(stage.faces):
        first = painted.setdefault((face.piece, face.size), index)
        if first != index:
            levels[index] = levels[first]
            continue
        piece = stage.settings.pieces[face.piece]
        picture = texture(face.piece, piece, face.size, stage.settings.detail)
        for number, level in enumerate(halvings(picture)):
            levels[index, number:] = offset, level.shape[1] - 1, level.shape[0] - 1
            texels.append(level.view(np.uint32).ravel())
            offset += len(texels[-1])
    return {"texels": np.concatenate(texels), "levels": levels}


def _light(stage: Stage) -> dict[str, np.ndarray]:
    points, normals = stage.points_and_normals()
    sources = [Source(light) for light in stage.settings.lights.values()]
    shone = [source.shine(points, normals, stage.fixed_blocks) for source in sources]
    amounts, reached = (np.array(each) for each in zip(*shone, strict=True))
    ambient = [source.light.kind == "ambient" for source in sources]
    amounts[ambient] *= openness(points, normals, stage.fixed_blocks)
    return {"points": points, "normals": normals, "amounts": amounts, "reached": reached}
