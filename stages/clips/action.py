"""Draw each animation of a subject's skeleton in the formats that its settings ask for."""

from rigc.raster import Textures
from rigc.runtime import load_skeleton

from ..plumbing.files import read_json
from ..plumbing.step import Job
from ..spine.paths import ATLAS, INDEX
from .alpha_video import write_alpha_video
from .gif import write_gif
from .settings import ClipOutputs
from .shot import Shot, scale_for
from .sprites import write_sequence, write_sheet


def write_clips(job: Job[ClipOutputs]) -> None:
    settings, source, folder = job.settings, job.input("skeleton"), job.output("clips")
    skeleton, textures = load_skeleton(source), Textures(source / ATLAS)
    scale = scale_for(skeleton, settings.size, whole=any(t.nearest for t in textures.values()))
    folder.mkdir()
    for name, clip in read_json(source / INDEX)["clips"].items():
        shot = Shot(
            skeleton, textures, name, clip["loop"], clip["root_motion"], settings.fps, scale
        )
        if settings.gif:
            write_gif(folder / f"{name}.gif", shot, settings.background)
        if settings.sheet and write_sheet(folder / "sheets" / name, shot, clip["speed"]) > 1:
            job.warn(
                f'The sheet of "{name}" has several pages. Load sheet.json as a multiatlas in '
                "Phaser, and pixi.json in PixiJS; or lower outputs.size or fps."
            )
        if settings.png:
            write_sequence(folder / "frames" / name, shot)
        if settings.webm:
            write_alpha_video(folder / f"{name}.webm", shot)
        if settings.prores:
            write_alpha_video(folder / f"{name}.mov", shot)
