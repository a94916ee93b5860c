"""The film's steps. Each segment gets only its own slice of the score, so edits stay local."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ..film import layout
from ..film.perform.settings import heard_walks
from ..film.render.settings import CardSettings, Format, LetteringSettings, RenderSettings
from ..film.score.model import Beat
from ..film.score.resolve import frame_count
from ..film.score.timeline import SegmentTimelines
from ..film.settings import FilmSettings
from ..film.trace.settings import Change, Scored, TraceSettings
from ..pipeline.project import Project
from ..plumbing.errors import InputError
from ..plumbing.step import Files, Step, paths_of
from .alpha import alpha_steps
from .casting import frames_used, listed, main_frame, role_step
from .places import place_steps
from .score_checks import read_score
from .shots import ShotPlan, drawing_inputs
from .sound import CUES_PATH, SOUND_PATH, sound_step

SEGMENT_SECONDS = 2


def steps(project: Project) -> Iterable[Step]:
    return _Film(project, project.settings.film).steps() if project.settings.film else ()


class _Film:
    def __init__(self, project: Project, settings: FilmSettings) -> None:
        self.requested, self.alpha = project.requested, settings.alpha
        checked = read_score(settings.score, project)
        self.score, self.document = score, _ = checked.score, checked.document
        self.count = frame_count(score)
        self.format = Format(fps=score.fps, size=score.size, draft=settings.draft)
        self.subjects = {n: project.subjects[a.subject or n] for n, a in score.cast.items()}
        self.cast = {name: listed(score.cast[name], each) for name, each in self.subjects.items()}
        self.casting = [role_step(n, score, self.document, s) for n, s in self.subjects.items()]
        self.roles = [layout.role_path(name) for name in score.cast]
        self.font = {"font": score.font} if score.font else {}
        length, count = max(round(SEGMENT_SECONDS * score.fps), 1), self.count
        self.segments = [range(f, min(f + length, count)) for f in range(0, count, length)]
        self.folders = [layout.segment_path(number) for number in range(len(self.segments))]
        self.shots = [
            ShotPlan(shot, timeline, self.format, self.segments, self.document)
            for shot, timeline in zip(checked.shots, checked.timelines, strict=True)
        ]
        self.places = list(place_steps(project, score, checked.heights, self.shots))

    def steps(self) -> Iterator[Step]:
        yield from self.casting
        yield from {step.name: step for shot in self.shots for step in shot.steps()}.values()
        yield from self.places
        yield self._lettering()
        yield from self._card()
        for number in range(len(self.segments)):
            yield from self._segment(number)
        yield from self._sound()
        alpha = list(self._alpha())
        yield from alpha
        yield self._film([path for step in alpha for path in paths_of(step.outputs)[-1:]])
        yield from (self._still(name) for name in self.requested if name.startswith("still:"))

    def _lettering(self) -> Step:
        texts = [title.text for title in self.score.titles]
        return Step(
            name="lettering",
            action="film.render.lettering_action:check_lettering",
            inputs=self.font,
            outputs={"missing": layout.LETTERING_PATH},
            settings=LetteringSettings(texts=tuple(texts)),
        )

    def _card(self) -> Iterator[Step]:
        if not (card := self.score.card):
            return
        end = self.count / self.score.fps
        solved = [
            path
            for name, subject in self.subjects.items()
            for view in subject.views
            if main_frame(self.score.cast[name]) in (None, view.frame)
            for path in (view.picture_path, view.mesh_path, view.weights_path)
        ]
        yield Step(
            name="card",
            action="film.render.card:write_card",
            inputs={"roles": self.roles, "solved": solved, **self.font},
            outputs={"card": layout.CARD_PATH},
            settings=CardSettings(
                format=self.format,
                title=card.title,
                notes=card.notes,
                cast=self.cast,
                regrades={name: actor.regrades for name, actor in self.score.cast.items()},
                show=card.show,
                shown_from=min(card.at + card.fade, end),
                until=end,
            ),
        )

    def _segment(self, number: int) -> Iterator[Step]:
        folder = self.folders[number]
        excerpts = tuple(shot.timeline.slice(shot.spans[number]) for shot in self._shots_in(number))
        timelines, (performed, cued) = (
            SegmentTimelines(excerpts=excerpts),
            layout.timeline_paths(number),
        )
        actors = [name for name in self.score.cast if any(name in each.parts for each in excerpts)]
        roles = [layout.role_path(name) for name in actors]
        skeletons: Files = {"skeletons": folder / "skeletons"}
        perform = Step(
            name=f"perform:{number:03d}",
            action="film.perform.action:write_performance",
            inputs={"roles": roles, "checked first": layout.LETTERING_PATH},
            outputs=skeletons,
            settings=timelines.unlit(),
        )
        yield self._resolved(perform, performed)
        action, cue = "film.perform.cue_action:write_cue", {"cue": folder / "cue"}
        yield self._resolved(Step(f"cue:{number:03d}", action, skeletons, cue, timelines), cued)
        inputs, settings = self._drawing(number)
        outputs = {"video": folder / "segment.mp4", "sightings": folder / "sightings.json"}
        action = "film.render.action:write_segment"
        yield Step(f"render:{number:03d}", action, inputs, outputs, settings)

    def _resolved(self, step: Step, path: Path) -> Step:
        """With a real place, the score is resolved as the film is built: see `places`."""
        inputs = {**step.inputs, layout.RESOLVED: path}
        return replace(step, inputs=inputs, settings=None) if self.places else step

    def _shots_in(self, number: int) -> list[ShotPlan]:
        return [shot for shot in self.shots if number in shot.spans]

    def _drawing(self, number: int) -> tuple[Files, RenderSettings]:
        score, frames, last_frame = self.score, self.segments[number], self.count - 1
        first, last = frames[0] / score.fps, frames[-1] / score.fps
        titles = tuple(t for t in score.titles if t.at <= last and t.until > first)
        card = score.card if score.card and score.card.at <= last else None
        fades_out = last > last_frame / score.fps - score.look.fade_out
        fades = {
            "fade_in": score.look.fade_in if first < score.look.fade_in else 0,
            "fade_out": score.look.fade_out if fades_out else 0,
        }
        excerpts = [shot.excerpt(number) for shot in self._shots_in(number)]
        inputs = drawing_inputs(number, excerpts)
        inputs |= {"card": layout.CARD_PATH} if card else {}
        inputs |= self.font if titles else {}
        return inputs, RenderSettings(
            format=self.format,
            excerpts=tuple(excerpt for _, excerpt in excerpts),
            grade=score.grade,
            look=score.look.model_copy(update=fades),
            last_frame=last_frame if fades_out else None,
            titles=titles,
            card=card,
        )

    def _still(self, name: str) -> Step:
        typed, duration = name.removeprefix("still:"), self.count / self.score.fps
        grid = typed.endswith(":grid")
        try:
            time = float(typed.removesuffix(":grid"))
        except ValueError:
            time = math.nan
        if not 0 <= time <= duration:
            raise InputError(f"{name}: give a time from 0 to {duration:g} seconds, as in still:0.5")
        frame = min(round(time * self.score.fps), self.count - 1)
        inputs, settings = self._drawing(frame // len(self.segments[0]))
        return Step(
            name=name,
            action="film.place.grid_action:write_ruled_still"
            if grid
            else "film.render.action:write_still",
            inputs=inputs,
            outputs={"still": layout.STILLS / f"{typed.replace(':', '-')}.png"},
            settings=settings.model_copy(update={"still": frame}),
            by_default=False,
        )

    def _sound(self) -> Iterator[Step]:
        shots, timelines = [p.shot for p in self.shots], [p.timeline for p in self.shots]
        footfalls = Step(
            name="footfalls",
            action="film.perform.footfalls_action:write_footfalls",
            inputs={"roles": self.roles},
            outputs={"footfalls": layout.FOOTFALLS_PATH},
            settings=heard_walks(self.score, shots, timelines),
        )
        yield self._resolved(footfalls, layout.WALKS_PATH)
        duration = self.count / self.score.fps
        yield sound_step(self.score.sound, duration, layout.FOOTFALLS_PATH, self.document)

    def _alpha(self) -> Iterator[Step]:
        if self.alpha:
            grade, sound = self.score.grade, SOUND_PATH if self.score.sound else None
            yield from alpha_steps(self.alpha, self.shots, self.segments, self.format, grade, sound)

    def _film(self, made_first: list[Path]) -> Step:
        score = self.score
        worn = paths_of({step.name: step.inputs["pictures"] for step in self.casting})
        pictures = dict.fromkeys([*(path for shot in self.shots for path in shot.pictures), *worn])
        settings = TraceSettings(
            format=self.format,
            beats=tuple(map(_scored, sorted(score.beats, key=lambda beat: beat.at))),
            cast=self.cast,
            assets={
                "titles": [title.text for title in score.titles],
                "pictures": [path.as_posix() for path in pictures],
                "fonts": [path.as_posix() for path in self.font.values()],
            },
            sounds=[
                {"name": cue.name, "kind": cue.kind, "file": cue.file and cue.file.as_posix()}
                for cue in score.sound
            ],
        )
        inputs: Files = {
            "sound": SOUND_PATH,  # first, so that only short steps are left for the end
            "sound cues": CUES_PATH,
            "videos": [folder / "segment.mp4" for folder in self.folders],
            "cues": [folder / "cue" for folder in self.folders],
            "sightings": [folder / "sightings.json" for folder in self.folders],
            "roles": self.roles,
            "heat maps": [
                subject.masked_views[frame].heat_path
                for name, subject in self.subjects.items()
                for frame in frames_used(name, score, self.document)
            ],
            "made first": made_first,
        }
        outputs = {
            "film": layout.FILM_PATH,
            "trace": layout.TRACE_PATH,
            "assets": layout.ASSETS_PATH,
        }
        return Step("film", "film.trace.action:write_film", inputs, outputs, settings)


def _scored(beat: Beat) -> Scored:
    switches = (beat.visible, beat.position, beat.view, beat.facing, beat.fit, beat.props)
    at_once = beat.end == beat.at or (not beat.path and any(key is not None for key in switches))
    return Scored(beat=beat.name, of=beat.of, at=beat.at, changes=_changes(beat), at_once=at_once)


def _changes(beat: Beat) -> tuple[Change, ...]:
    """The kinds of change that would show a beat has begun: the plainest that it asks for."""
    channels = set(beat.pose.channels() if beat.pose else ())
    kinds: list[tuple[object, tuple[Change, ...]]] = [
        (beat.camera, ("camera",)),
        (beat.piece, ("piece",)),
        (beat.light, ("light",)),
        (beat.visible is not None, ("entrance",)),
        (beat.opacity is not None, ("opacity", "entrance")),
        (beat.props is not None, ("props",)),
        (beat.path or beat.position, ("travel",)),
        (beat.turn, ("view", "slant")),
        (beat.view or beat.facing or beat.fit, ("view", "pose")),
        (beat.slant is not None and not (beat.pose or beat.clip), ("slant",)),
        (channels and channels <= {"swing", "step", "lift"} and not beat.clip, ("legs",)),
    ]
    return next((changes for asked, changes in kinds if asked), ("pose",))
