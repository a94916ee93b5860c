"""Declare the step that casts each actor, with what the score asks of it and where."""

from collections.abc import Iterator
from pathlib import Path

from ..film.layout import role_path
from ..film.perform.settings import RoleSettings
from ..film.render.settings import Listed
from ..film.score.model import Actor, Score
from ..fit.paths import motion_path
from ..pipeline.project import Subject
from ..plumbing.errors import InputError
from ..plumbing.step import Step
from ..poses.settings import Manner
from ..settings.document import Document
from ..spine.paths import skeleton_folder

NEIGHBOURS = 4  # of each frame, to offer in its place if it is refused


def role_step(name: str, score: Score, document: Document, subject: Subject) -> Step:
    actor = score.cast[name]
    beats = [(index, beat) for index, beat in enumerate(score.beats) if beat.actor == name]
    frames = frames_used(name, score, document)
    fits = tuple(dict.fromkeys(beat.fit for _, beat in beats if beat.fit))
    clips = {b.clip: line_of(document, "beats", i, "clip") for i, b in reversed(beats) if b.clip}
    main = main_frame(actor)
    candidates = subject.rigged if fits or main is None else _with_neighbours(frames, subject)
    views = [subject.masked_views[frame] for frame in candidates]
    inputs: dict[str, Path | list[Path]] = {
        "puppets": [view.puppet_path for view in views],
        "fits": [motion_path(subject.name, fit) for fit in fits],
    }
    if main is None:
        inputs["clips"] = skeleton_folder(subject.name)
    for clip, own in subject.settings.clips.items():
        if clip in clips and own.motion:
            problem = (
                f'"{clip}" is a motion spec for one view. Write it as pose keys to play it here'
            )
            raise InputError(f"{clips[clip]} {problem}")
    settings = RoleSettings(
        subject=subject.name,
        height=actor.height,
        main=main,
        frames=frames,
        candidates=candidates,
        clips=clips,
        own_clips={clip: own for clip, own in subject.settings.clips.items() if not own.motion},
        manner=Manner(height=subject.settings.height, hoofed=subject.settings.hoofed),
        fits=fits,
        regrades=tuple(
            (line_of(document, "cast", name, "regrades", index, "handle"), regrade)
            for index, regrade in enumerate(actor.regrades)
        ),
    )
    outputs = {"role": role_path(name)}
    return Step(f"cast:{name}", "film.perform.cast_action:write_role", inputs, outputs, settings)


def main_frame(actor: Actor) -> int | None:
    return next(iter([*actor.views.values(), *(t[0].frame for t in actor.turns.values())]), None)


def listed(actor: Actor, subject: Subject) -> Listed:
    return Listed(
        subject=subject.name,
        source=subject.settings.source.name,
        credit=subject.settings.credit,
        regrades=tuple((regrade.handle, regrade.describe()) for regrade in actor.regrades),
    )


def frames_used(name: str, score: Score, document: Document) -> dict[int, str]:
    """The frames that the score names for an actor, each with its first use."""
    return dict(reversed(list(_uses(name, score, document))))


def _uses(name: str, score: Score, document: Document) -> Iterator[tuple[int, str]]:
    actor = score.cast[name]
    for index, beat in enumerate(score.beats):
        if beat.actor == name and (beat.view or beat.turn):
            use = f'{line_of(document, "beats", index)} beat "{beat.name}" uses'
            if beat.view:
                yield actor.views[beat.view], use
            yield from ((item.frame, use) for item in actor.turns.get(beat.turn or "", ()))
    for index, shot in enumerate(score.shots):
        if (entrance := (shot.cast or {}).get(name)) and entrance.view:
            use = f'{line_of(document, "shots", index)} shot "{shot.name}" uses'
            yield actor.views[entrance.view], use
    if (main := main_frame(actor)) is not None:
        yield main, f'{line_of(document, "cast", name, "views")} actor "{name}" starts as'


def _with_neighbours(frames: dict[int, str], subject: Subject) -> tuple[int, ...]:
    places = [subject.rigged.index(frame) for frame in frames]
    reach = NEIGHBOURS // 2
    return tuple(
        sorted({f for p in places for f in subject.rigged[max(p - reach, 0) : p + reach + 1]})
    )


def line_of(document: Document, *location: str | int) -> str:
    """Return the start of a message about this place in a file."""
    return f"{document.path.as_posix()}, line {document.line(location)}:"
