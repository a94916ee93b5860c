"""Turn the pixels and zooms of a score into metres and degrees, shot by shot."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from ...model.data import Misplaced
from ..score.defaults import FOV
from ..score.model import Beat, Entrance, Score
from ..score.scene import Camera
from ..score.shots import StagedShot
from ..score.tracks import index_at
from ..score.values import Pixel, Place, Position, Spot

Where = tuple[str | int, ...]

FAR = 50  # metres: a spot further off in a real place is likelier a pixel without its px


@dataclass(frozen=True)
class Grounding:
    """What a backdrop's floor gives a shot. `spot` raises ValueError above the horizon."""

    camera: Camera
    spot: Callable[[Pixel], Spot]  # where the floor is, at this pixel
    aim: Callable[[Pixel], Place]  # a target that puts this pixel in the middle


# The floor is found only when the film is built. This stands in while the score is checked.
UNSURVEYED = Grounding(
    Camera(position=(0, 1, -5), target=(0, 1, 0), fov=FOV),
    lambda pixel: (pixel.x / 1000, -pixel.y / 1000),
    lambda pixel: (pixel.x / 1000, -pixel.y / 1000, 0),
)


def grounded(
    score: Score, shots: Sequence[StagedShot], floors: Mapping[int, Grounding]
) -> tuple[Score, tuple[StagedShot, ...]]:
    """Return the score and its shots without pixels or zooms. `floors` is keyed by shot.

    A shot with a floor starts from that floor's camera. Raises Misplaced for a bad pixel.
    """
    views = [_ShotFloor(shot, floors.get(index)) for index, shot in enumerate(shots)]
    cast = dict(score.cast)
    for name, actor in cast.items():
        first = next((view for view in views if name in view.shot.cast), views[0])
        position = first.spot(actor.position, ("cast", name, "position"))
        cast[name] = actor.model_copy(update={"position": position})
    beats = tuple(
        views[index_at(shots, beat.at)].beat(beat, ("beats", index))
        for index, beat in enumerate(score.beats)
    )
    staged = tuple(view.staged() for view in views)
    return score.model_copy(update={"cast": cast, "beats": beats}), staged


def zoomed(fov: float, zoom: float) -> float:
    """Return the field of view that magnifies by `zoom`.

    >>> round(zoomed(90, 3**0.5))
    60
    """
    return 2 * math.degrees(math.atan(math.tan(math.radians(fov / 2)) / zoom))


class _ShotFloor:
    def __init__(self, shot: StagedShot, floor: Grounding | None) -> None:
        self.shot, self._floor = shot, floor
        stated = [camera.fov for camera in shot.cameras if camera.fov]
        self._fov = (floor and floor.camera.fov) or (stated[-1] if stated else FOV)

    def staged(self) -> StagedShot:
        shot = self.shot
        cameras = [self._camera(each, (*shot.location, "camera")) for each in shot.cameras]
        cast = {name: each and self._entrance(name, each) for name, each in shot.cast.items()}
        here = (*shot.origins["backdrop"].location, "backdrop", "front")
        front = tuple(
            part.model_copy(update={"at": part.at and self.spot(part.at, (*here, index, "at"))})
            for index, part in enumerate(shot.backdrop.front)
        )
        return replace(
            shot,
            cameras=(self._floor.camera, *cameras) if self._floor else tuple(cameras),
            cast=cast,
            backdrop=shot.backdrop.model_copy(update={"front": front}),
        )

    def beat(self, beat: Beat, where: Where) -> Beat:
        changes: dict[str, object] = {}
        if beat.camera:
            changes["camera"] = self._camera(beat.camera, (*where, "camera"))
        if beat.position:
            changes["position"] = self.spot(beat.position, (*where, "position"))
        if isinstance(beat.path, tuple):
            changes["path"] = tuple(self.spot(each, (*where, "path")) for each in beat.path)
        return beat.model_copy(update=changes)

    def spot(self, position: Position, where: Where) -> Position:
        if not isinstance(position, Pixel):
            if self._floor and len(position) == 2 and position[1] > FAR:
                x, z = position
                raise Misplaced(
                    f"[{x:g}, {z:g}] is in metres, so it is {z:g} m away. For a pixel of the "
                    f"backdrop, write [{x:g}px, {z:g}px]. For metres, write [{x:g}, 0, {z:g}]",
                    *where,
                )
            return position
        floor = self._needed(where)
        try:
            return floor.spot(position)
        except ValueError as error:
            raise Misplaced(str(error), *where) from None

    def _entrance(self, name: str, entrance: Entrance) -> Entrance:
        position = self.spot(entrance.position, (*self.shot.location, "cast", name, "position"))
        return entrance.model_copy(update={"position": position})

    def _camera(self, camera: Camera, where: Where) -> Camera:
        changes: dict[str, object] = {}
        if isinstance(camera.target, Pixel):
            changes["target"] = self._needed((*where, "target")).aim(camera.target)
        if camera.zoom:
            changes |= {"fov": zoomed(self._fov, camera.zoom), "zoom": None}
        return camera.model_copy(update=changes)

    def _needed(self, where: Where) -> Grounding:
        if self._floor is None:
            raise Misplaced(
                f'this is a pixel, but the shot "{self.shot.name}" has no backdrop with a floor. '
                "Give its backdrop a `plate`, or a `horizon` and a `known` height; or write metres",
                *where,
            )
        return self._floor
