"""The steps that draw the staged film again with alpha, as PNG frames or as ProRes 4444."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..film import layout
from ..film.render.settings import Format, RenderSettings
from ..film.score.scene import Grade, Look
from ..plumbing.step import Step
from .shots import ShotPlan, drawing_inputs


def alpha_steps(
    kind: str,
    shots: Sequence[ShotPlan],
    segments: Sequence[range],
    form: Format,
    grade: Grade,
    sound: Path | None,
) -> Iterator[Step]:
    """`kind` is "png" or "prores"."""
    yield from (step for shot in shots for step in shot.alpha_steps())
    videos = [layout.segment_path(number) / "alpha.mov" for number in range(len(segments))]
    for number, frames in enumerate(segments):
        excerpts = [shot.alpha_excerpt(number) for shot in shots if number in shot.spans]
        settings = RenderSettings(
            format=form,
            excerpts=tuple(excerpt for _, excerpt in excerpts),
            look=Look(),
            grade=grade,
            last_frame=None,
            titles=(),
            card=None,
        )
        name, inputs = f"alpha:{number:03d}", drawing_inputs(number, excerpts)
        if kind == "png":
            pictures = {"frames": [layout.alpha_frame_path(frame) for frame in frames]}
            yield Step(name, "film.render.alpha_action:write_frames", inputs, pictures, settings)
        else:
            yield Step(
                name,
                "film.render.alpha_action:write_prores",
                inputs,
                {"video": videos[number]},
                settings,
            )
    if kind == "prores":
        yield Step(
            name="alpha:join",
            action="film.render.alpha_action:join_prores",
            inputs={"videos": videos, **({"sound": sound} if sound else {})},
            outputs={"film": layout.ALPHA_FILM_PATH},
            settings=form,
        )
