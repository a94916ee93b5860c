"""The steps that prepare a shot's set and backdrop, and what a segment needs to draw it."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..film.layout import SCREEN, excerpt_key, segment_path, shot_folder
from ..film.render.settings import BackdropSettings, Excerpt, Format
from ..film.scenery.settings import ScenerySettings
from ..film.score.resolve import frame_at
from ..film.score.shots import Origin, StagedShot
from ..film.score.timeline import Timeline
from ..plumbing.step import Step
from ..settings.document import Document
from .casting import line_of

DETAIL = 0.25  # texels a metre, for each pixel of the picture's long side
SCENERY_ACTION = "film.scenery.action:write_scenery"


class ShotPlan:
    """One shot's share of the film's segments."""

    def __init__(
        self,
        shot: StagedShot,
        timeline: Timeline,
        form: Format,
        segments: Sequence[range],
        document: Document,
    ) -> None:
        self.shot, self.timeline, self._format, self._document = shot, timeline, form, document
        frames, length = timeline.frames, len(segments[0])
        # By segment, the frames in which the shot is seen.
        self.spans = {
            number: range(max(frames[0], span.start), min(frames.stop, span.stop))
            for number in range(frames[0] // length, frames[-1] // length + 1)
            if (span := segments[number])
        }
        self._videos = {n: p.surface.video for n, p in shot.set.items() if p.surface.video}
        self._own = shot.name if shot.at else None
        self.place_path = shot_folder(self._own) / "place"
        # Shots that take their set and lights from one place share its scenery.
        keys = ("set", "lights", *["backdrop"] * (shot.field or not shot.set))
        origin = max((shot.origins[key] for key in keys), key=lambda each: each.location)
        self._scenery_owner = origin.shot.name if origin.location else None
        self._scenery_name = "scenery"
        if shot.own_field:
            self._scenery_owner, self._scenery_name = shot.name, "field"
        self._scenery = ScenerySettings(
            pieces=dict(shot.set),
            lights={n: light.model_copy(update={"level": 1}) for n, light in shot.lights.items()},
            moving=tuple(sorted(timeline.pieces)),
            detail=DETAIL * max(form.pixels),
        )

    @property
    def pictures(self) -> list[Path]:
        """The user's pictures and videos that the shot shows."""
        source = None if self.shot.backdrop.plate else self.shot.backdrop.source
        return [*self._images(), *self._videos.values(), *filter(None, [source])]

    def steps(self) -> Iterator[Step]:
        """Shots that share scenery yield the same step for it."""
        yield Step(
            name=_task(self._scenery_name, self._scenery_owner),
            action=SCENERY_ACTION,
            inputs={"images": self._images()},
            outputs={"scenery": self._scenery_path()},
            settings=self._scenery,
        )
        if source := self.shot.backdrop.source:
            origin = self.shot.origins["backdrop"]
            yield Step(
                name=_task("backdrop", self._own),
                action="film.render.backdrop_action:write_backdrop",
                inputs={"source": source},
                outputs={"segments": [self._backdrop_path(number) for number in self.spans]},
                settings=self._playback(origin, ("backdrop",), self.shot.backdrop.start).model_copy(
                    update={"whole": self.shot.backdrop.follows, "warning": self._left_behind()}
                ),
            )
        for piece, video in self._videos.items():
            start, key = self.shot.set[piece].surface.start, ("set", piece, "surface")
            yield Step(
                name=_task(f"video:{piece}", self.shot.name),
                action="film.render.screens:write_screen",
                inputs={"source": video},
                outputs={"segments": [self._video_path(piece, number) for number in self.spans]},
                settings=self._playback(self.shot.origins["set"], key, start),
            )

    def excerpt(self, number: int) -> tuple[dict[str, Path], Excerpt]:
        """Return the files and the settings with which a segment draws this shot."""
        shot, frames = self.shot, self.spans[number]
        files = {"scenery": self._scenery_path()}
        files |= {"backdrop": self._backdrop_path(number)} if shot.backdrop.source else {}
        files |= {SCREEN + piece: self._video_path(piece, number) for piece in self._videos}
        files |= {"place": self.place_path} if shot.backdrop.follows else {}
        dissolving = frames[0] < frame_at(shot.at + shot.dissolve, self._format.fps)
        return files, Excerpt(
            shot=shot.name,
            first=frames[0],
            count=len(frames),
            dissolve=(shot.at, shot.at + shot.dissolve) if dissolving else (0, 0),
            scenery=self._scenery,
            backdrop=shot.backdrop.colours,
            shadows=shot.shadows,
        )

    def _left_behind(self) -> str:
        """Return a warning if the camera moves before a backdrop that was not told whether to."""
        backdrop, timeline = self.shot.backdrop, self.timeline
        if backdrop.follows or backdrop.follow is False:
            return ""
        seconds = timeline.times[:: math.ceil(timeline.fps / 2)]
        times = {*seconds, timeline.times[-1], *(move.until for move in timeline.camera[1:])}
        if len(set(map(timeline.camera_at, times))) == 1:
            return ""
        return (
            f'the camera moves in the shot "{self.shot.name}", but its backdrop stays still, so '
            "actors grow and slide against it. To move it too, write backdrop: "
            f"{{source: {(backdrop.source or Path()).as_posix()}, follow: true}}; or follow: false "
            "to keep it so"
        )

    def alpha_steps(self) -> Iterator[Step]:
        """The default field is no part of the film with alpha, but the shot's lights are."""
        if self.shot.field:
            name, outputs = _task("lights", self.shot.name), {"scenery": self._lights_path()}
            yield Step(name, SCENERY_ACTION, {"images": []}, outputs, self._without_field())

    def alpha_excerpt(self, number: int) -> tuple[dict[str, Path], Excerpt]:
        """As `excerpt`, with no backdrop and no default field."""
        files, excerpt = self.excerpt(number)
        files.pop("backdrop", None)
        files |= {"scenery": self._lights_path()} if self.shot.field else {}
        return files, excerpt.model_copy(update={"scenery": self._without_field(), "backdrop": ()})

    def _without_field(self) -> ScenerySettings:
        bare: dict[str, object] = {"pieces": {}, "moving": ()} if self.shot.field else {}
        return self._scenery.model_copy(update=bare)

    def _lights_path(self) -> Path:
        return shot_folder(self.shot.name) / "lights"

    def _images(self) -> list[Path]:
        return [piece.surface.image for piece in self.shot.set.values() if piece.surface.image]

    def _scenery_path(self) -> Path:
        return shot_folder(self._scenery_owner) / self._scenery_name

    def _backdrop_path(self, number: int) -> Path:
        return shot_folder(self._own) / "backdrop" / f"{number:03d}"

    def _video_path(self, piece: str, number: int) -> Path:
        return shot_folder(self.shot.name) / "videos" / piece / f"{number:03d}"

    def _playback(self, origin: Origin, key: tuple[str, ...], start: float) -> BackdropSettings:
        """A video starts with the shot that names it, and runs on through those that share it."""
        return BackdropSettings(
            format=self._format,
            start=start,
            where=line_of(self._document, *origin.location, *key, "start") if start else "",
            played=self.timeline.first - frame_at(origin.shot.at, self._format.fps),
            segments=tuple(map(len, self.spans.values())),
        )


def drawing_inputs(
    number: int, excerpts: Sequence[tuple[dict[str, Path], Excerpt]]
) -> dict[str, Path]:
    """Return a segment's cue, and the files of each of its excerpts."""
    inputs = {"cue": segment_path(number) / "cue"}
    for index, (files, _) in enumerate(excerpts):
        inputs |= {excerpt_key(name, index): path for name, path in files.items()}
    return inputs


def _task(kind: str, shot: str | None) -> str:
    return kind if shot is None else f"shot:{shot}:{kind}"
