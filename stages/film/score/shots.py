"""A score's shots, each with all that it takes from the top level or from another shot."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ..place.settings import CastShadows
from .defaults import SKY, default_field, reaches
from .model import Entrance, ListedShot, Score
from .scene import Backdrop, Camera, Light, SetPiece
from .values import Place

OPENING = "opening"  # the top level's own shot, which runs until the first that is listed
TOP_LEVEL = ListedShot(name=OPENING, at=0)


@dataclass(frozen=True)
class Origin:
    """Where a shot's key was stated."""

    location: tuple[str | int, ...] = ()  # in the score's file; () is its top level
    shot: ListedShot = TOP_LEVEL


@dataclass(frozen=True)
class StagedShot:
    """A shot with nothing left out. It is alone on screen from `at + dissolve` to `until`."""

    name: str
    location: tuple[str | int, ...]
    at: float
    dissolve: float
    until: float  # when the next shot starts, or the film ends
    cameras: tuple[Camera, ...]  # as stated: the top level's first, and the shot's own last
    backdrop: Backdrop
    set: Mapping[str, SetPiece]
    lights: Mapping[str, Light]
    shadows: CastShadows | None
    cast: Mapping[str, Entrance | None]  # None carries on from the shot before
    field: bool  # the set is the default one
    own_field: bool  # and larger than other shots'
    origins: Mapping[str, Origin]  # of "backdrop", "set" and "lights"


@dataclass(frozen=True)
class _Stated:
    cameras: tuple[Camera, ...]
    cast: Mapping[str, Entrance | None]
    values: Mapping[str, Any]
    origins: Mapping[str, Origin]


def stage_shots(score: Score, heights: Mapping[str, float]) -> tuple[StagedShot, ...]:
    """Return the shots of a checked score, in order. `heights` gives each actor's, in metres."""
    listed = [Origin(("shots", index), shot) for index, shot in enumerate(score.shots)]
    listed = listed if score.shots and not score.shots[0].at else [Origin(), *listed]
    values = {key: getattr(score, key) for key in ("backdrop", "set", "lights", "shadows")}
    top = _Stated(
        (score.camera,), dict.fromkeys(score.cast), values, dict.fromkeys(values, Origin())
    )
    ends = [*(origin.shot.at for origin in listed[1:]), score.duration or 0]
    plain, reach = default_field(heights, {}, {}), reaches(score)
    moves = [(beat.at, beat.camera) for beat in score.beats if beat.camera]
    stated: dict[str, _Stated] = {}
    staged = []
    for origin, until in zip(listed, ends, strict=True):
        shot = origin.shot
        own = stated[shot.name] = _over(stated[shot.like] if shot.like else top, origin)
        backdrop, pieces = own.values["backdrop"], own.values["set"]
        bare = backdrop is None and not pieces
        cameras = (*own.cameras, *(camera for at, camera in moves if shot.at <= at < until))
        rising = {name: reach[name] for name in own.cast}
        field = default_field(heights, rising, _followed(cameras, reach)) if bare else plain
        staged.append(
            StagedShot(
                name=shot.name,
                location=origin.location,
                at=shot.at,
                dissolve=shot.dissolve,
                until=until,
                cameras=own.cameras,
                backdrop=SKY if bare else backdrop or Backdrop(),
                set={"ground": field} if bare else pieces,
                lights=own.values["lights"] or {"daylight": Light(kind="ambient")},
                shadows=own.values["shadows"],
                cast=own.cast,
                field=bare,
                own_field=field != plain,
                origins=own.origins,
            )
        )
    return tuple(staged)


def _followed(cameras: Iterable[Camera], reach: Mapping[str, Place]) -> dict[str, Place]:
    return {name: reach[name] for camera in cameras for name in camera.actors}


def _over(base: _Stated, origin: Origin) -> _Stated:
    shot = origin.shot
    values = {key: value for key in base.values if (value := getattr(shot, key)) is not None}
    return _Stated(
        cameras=(*base.cameras, shot.camera),
        cast=dict.fromkeys(base.cast) if shot.cast is None else shot.cast,
        values={**base.values, **values},
        origins={**base.origins, **dict.fromkeys(values, origin)},
    )
