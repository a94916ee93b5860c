"""What a score gets when it does not say: enough for a few lines to make a film."""

import math
from collections.abc import Iterator, Mapping

from ...model.plan import BodyPlan
from .model import Actor, Score
from .scene import Backdrop, Camera, SetPiece, Surface
from .values import Place, Size

FOV = 35
PICTURE_HEIGHTS = 2.6  # of the tallest actor
HEADROOM = 1.6  # heights of the tallest actor, up to which the default camera sees
SKY = Backdrop(colours=((112, 152, 196), (226, 226, 214), (226, 226, 214)))
GROUND = Surface(kind="ground", colour=(150, 146, 112), accent=(112, 128, 84))
FIELD_SIDE, FIELD_NEAR, FIELD_FAR = 9, 6, 12  # heights of the tallest actor, from the origin
FIELD_SPARE = 0.3  # of its side: how far a camera can go before an edge shows


def usual_height(plan: BodyPlan) -> float:
    """Return metres: the plan's with wings or fins, else a person's if upright, or a dog's."""
    if plan.with_role("wing") or plan.with_role("fin"):
        return plan.height
    if not plan.with_role("leg"):
        return 1.0
    return 1.7 if plan.upright else 0.7


def with_defaults(score: Score) -> Score:
    """Return the score with its duration, and each actor's subject."""
    cast = {name: _with_subject(name, actor) for name, actor in score.cast.items()}
    return score.model_copy(update={"duration": score.duration or last_moment(score), "cast": cast})


def last_moment(score: Score) -> float:
    ends = [beat.end for beat in score.beats] + [title.until for title in score.titles]
    ends += [cue.until or cue.at for cue in score.sound]
    return max([*ends, score.card.at + 3 if score.card else 0])


def default_camera(fov: float | None, size: Size, top: float) -> Camera:
    """Return a camera that frames what stands at the origin and is `top` metres tall."""
    fov = fov or FOV
    width = PICTURE_HEIGHTS * top * max(size[0] / size[1], 1.5)
    distance = width / 2 / math.tan(math.radians(fov / 2))
    return Camera(position=(0, 1.1 * top, -distance), target=(0, 0.7 * top, 0), fov=fov)


def default_field(
    heights: Mapping[str, float], rising: Mapping[str, Place], followed: Mapping[str, Place]
) -> SetPiece:
    """Return ground that fills the default camera, given the `reaches` of the actors that move it.

    It grows by whole steps, so that a small change to a path does not draw it all again.
    """
    tallest = max(heights.values(), default=1)
    tops = ((heights[name] + reach[1]) / HEADROOM for name, reach in rising.items())
    size = tallest * math.ceil(max([tallest, *tops]) / tallest)
    step = FIELD_SIDE * size
    wider, deeper = (
        step * math.ceil(max([0, *(far[axis] for far in followed.values())]) / step - FIELD_SPARE)
        for axis in (0, 2)
    )
    side = FIELD_SIDE * size + wider
    corners = ((-side, 0, -FIELD_NEAR * size - deeper), (side, 0, FIELD_FAR * size + deeper))
    return SetPiece(plane=corners, surface=GROUND.model_copy(update={"spacing": 0.4 * tallest}))


def reaches(score: Score) -> dict[str, Place]:
    """Return how far from the origin the score sends each actor, along x, y and z."""
    found: dict[str, Place] = dict.fromkeys(score.cast, (0, 0, 0))
    for name, spot in _spots(score):
        x, y, z = found[name]
        height = spot[1] if len(spot) == 3 else 0
        found[name] = max(x, abs(spot[0])), max(y, height), max(z, abs(spot[-1]))
    return found


def _spots(score: Score) -> Iterator[tuple[str, tuple[float, ...]]]:
    """Every spot and place that the score sends an actor to."""
    yield from ((name, actor.position) for name, actor in score.cast.items())
    for shot in score.shots:
        yield from ((name, each.position) for name, each in (shot.cast or {}).items() if each)
    for beat in score.beats:
        yield from ((beat.of, spot) for spot in beat.spots)


def _with_subject(name: str, actor: Actor) -> Actor:
    return actor.model_copy(update={"subject": actor.subject or name})
