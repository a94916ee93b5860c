"""Declare the step that casts each actor, with what the score asks of it and where."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from ..film.layout import role_path
from ..film.perform.settings import RoleSettings
from ..film.render.settings import Listed
from ..film.score.model import Actor, Beat, Score
from ..fit.paths import motion_path
from ..pipeline.project import Subject
from ..plumbing.step import Step
from ..poses.settings import ClipSettings, Manner
from ..settings.document import Document
from ..spine.paths import skeleton_folder

NEIGHBOURS = 4  # of each frame, to offer in its place if it is refused


def role_step(name: str, score: Score, document: Document, subject: Subject) -> Step:
    actor = score.cast[name]
    beats = [(index, beat) for index, beat in enumerate(score.beats) if beat.actor == name]
    frames = frames_used(name, score, document)
    own = subject.settings
    played = dict.fromkeys(beat.fit for _, beat in beats if beat.fit)
    fits = tuple(fit for fit in played if fit in own.fit)
    baked = {clip: own.clips[clip] for clip in played if clip not in own.fit}
    clips = {b.clip: line_of(document, "beats", i, "clip") for i, b in reversed(beats) if b.clip}
    worn = {*(own.props if actor.props is None else actor.props)}
    worn |= {prop for _, beat in beats for prop in beat.props or ()}
    props = {key: prop for key, prop in own.props.items() if key in worn}
    repainted = list(own.skins[actor.skin].layers.values()) if actor.skin else []
    main = main_frame(actor)
    # These are all given in terms of the subject's own skeleton.
    from_skeleton = main is None or props or repainted or any(c.motion for c in baked.values())
    whole = from_skeleton or fits or baked
    candidates = subject.rigged if whole else _with_neighbours(frames, subject)
    views = [subject.masked_views[frame] for frame in candidates]
    inputs: dict[str, Path | list[Path]] = {
        "puppets": [view.puppet_path for view in views],
        "fits": [motion_path(subject.name, fit) for fit in fits],
        "captures": [clip.bvh for clip in baked.values() if clip.bvh],
        "pictures": [*(prop.image for prop in props.values()), *repainted],
        "layers": [view.layers_path for view in views if repainted],
    }
    if from_skeleton:
        inputs["clips"] = skeleton_folder(subject.name)
    settings = RoleSettings(
        subject=subject.name,
        height=actor.height,
        main=main,
        frames=frames,
        candidates=candidates,
        clips=clips,
        own_clips={key: clip for key, clip in own.clips.items() if not is_baked(clip)},
        manner=Manner(height=own.height, hoofed=own.hoofed),
        fits=fits,
        baked=baked,
        props=props,
        skin=(actor.skin, own.skins[actor.skin]) if actor.skin else None,
        regrades=tuple(
            (line_of(document, "cast", name, "regrades", index, "handle"), regrade)
            for index, regrade in enumerate(actor.regrades)
        ),
    )
    outputs = {"role": role_path(name)}
    return Step(f"cast:{name}", "film.perform.cast_action:write_role", inputs, outputs, settings)


def is_baked(clip: ClipSettings) -> bool:
    """Whether a clip moves one view's bones, as a fit does, where others are poses for any view."""
    return bool(clip.motion or clip.bvh)


def as_played(score: Score, subjects: Mapping[str, Subject]) -> Score:
    """Return the score with `fit` in place of each `clip` that is played as a fit is."""

    def played(beat: Beat) -> Beat:
        if not (beat.actor and beat.clip):
            return beat
        subject, clip = subjects[beat.actor], beat.clip
        own = subject.settings.clips.get(clip)
        fitted = clip in subject.settings.fit and clip not in subject.plan.clips
        as_fit = is_baked(own) if own else fitted
        return beat.model_copy(update={"clip": None, "fit": clip}) if as_fit else beat

    return score.model_copy(update={"beats": tuple(map(played, score.beats))})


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
