"""What a score gets when it does not say: enough for a few lines to make a film."""

import math
from collections.abc import Mapping

from ...model.plan import BodyPlan
from .model import Actor, Score
from .scene import Backdrop, Camera, Light, SetPiece, Surface

FOV = 35
PICTURE_HEIGHTS = 2.6  # of the tallest actor
SKY = Backdrop(colours=((112, 152, 196), (226, 226, 214), (226, 226, 214)))
GROUND = Surface(kind="ground", colour=(150, 146, 112), accent=(112, 128, 84))


def usual_height(plan: BodyPlan) -> float:
    """Return metres: a person's if it stands upright on legs, and a dog's on any other legs."""
    if not plan.with_role("leg"):
        return 1.0
    return 1.7 if plan.upright else 0.7


def with_defaults(score: Score, heights: Mapping[str, float]) -> Score:
    """`heights` gives the metres of each actor's subject."""
    tallest = max((actor.height or heights[name] for name, actor in score.cast.items()), default=1)
    lights = dict(score.lights) or {"daylight": Light(kind="ambient")}
    filled: dict[str, object] = {
        "duration": score.duration or last_moment(score),
        "camera": _camera(score, tallest),
        "cast": {name: _with_subject(name, actor) for name, actor in score.cast.items()},
        "lights": lights,
    }
    if score.backdrop is None:
        filled["backdrop"] = Backdrop() if score.set else SKY
        filled["set"] = score.set or {"ground": _ground(tallest)}
    return score.model_copy(update=filled)


def last_moment(score: Score) -> float:
    ends = [beat.end for beat in score.beats] + [title.until for title in score.titles]
    ends += [cue.until or cue.at for cue in score.sound]
    return max([*ends, score.card.at + 3 if score.card else 0])


def _with_subject(name: str, actor: Actor) -> Actor:
    return actor.model_copy(update={"subject": actor.subject or name})


def _camera(score: Score, tallest: float) -> Camera:
    fov = score.camera.fov or FOV
    width = PICTURE_HEIGHTS * tallest * max(score.size[0] / score.size[1], 1.5)
    distance = width / 2 / math.tan(math.radians(fov / 2))
    return Camera(
        position=score.camera.position or (0, 1.1 * tallest, -distance),
        target=score.camera.target or (0, 0.7 * tallest, 0),
        fov=fov,
    )


def _ground(tallest: float) -> SetPiece:
    corners = ((-9 * tallest, 0, -6 * tallest), (9 * tallest, 0, 12 * tallest))
    return SetPiece(plane=corners, surface=GROUND.model_copy(update={"spacing": 0.4 * tallest}))
