"""Where the camera is at a moment, when it may travel with an actor or turn to keep one in view."""

from collections.abc import Callable, Mapping

from ...settings.model import Model
from .scene import Camera
from .tracks import eased_share
from .values import Ease, Place

Locate = Callable[[str, float], Place]  # an actor's ground contact at a time
Numbers = tuple[float, ...]  # position, target and field of view


class CameraSetup(Model):
    """A camera. Its position is measured from the actor `follow`, and its target from `aim`."""

    numbers: Numbers
    follow: str | None = None
    aim: str | None = None

    def at(self, locate: Locate, time: float, sign: int = 1) -> Numbers:
        """Return the numbers with the actors' places added, or with a `sign` of -1 taken off."""
        if not (self.follow or self.aim):
            return self.numbers
        offsets = [locate(name, time) if name else (0, 0, 0) for name in (self.follow, self.aim)]
        moves = zip(self.numbers, (*offsets[0], *offsets[1], 0), strict=True)
        return tuple(number + sign * offset for number, offset in moves)

    @property
    def pans(self) -> bool:
        """Whether it turns as an actor moves."""
        return self.aim != self.follow


class CameraMove(Model):
    at: float
    until: float
    start: CameraSetup
    end: CameraSetup
    ease: Ease = "smooth"

    def value(self, locate: Locate, time: float) -> Numbers:
        share, end = eased_share(time, self.at, self.until, self.ease), self.end.at(locate, time)
        if share == 1:
            return end
        start = self.start.at(locate, time)
        return tuple(a + (b - a) * share for a, b in zip(start, end, strict=True))


def reframed(
    before: CameraSetup, camera: Camera, heights: Mapping[str, float], locate: Locate, time: float
) -> CameraSetup:
    """Return `before` with the changes that `camera` states. Its places are true at `time`."""
    now = before.at(locate, time)
    follow = before.follow if camera.follow is None else camera.follow or None
    aim = before.aim if before.pans else follow
    position, target = camera.position or now[:3], now[3:6]
    if isinstance(camera.target, tuple):
        aim, target = follow, camera.target
    elif named := camera.target or camera.follow:
        x, y, z = locate(named, time)
        aim, target = named, (x, y + heights[named] / 2, z)
        if camera.follow and not (camera.position or camera.target):
            # It moves over to the actor, and keeps its distance and its angle.
            x, y, z = (
                p + new - old for p, new, old in zip(position, target, now[3:6], strict=True)
            )
            position = (x, max(y, min(position[1], target[1])), z)
    absolute = CameraSetup(
        numbers=(*position, *target, camera.fov or now[6]), follow=follow, aim=aim
    )
    return absolute.model_copy(update={"numbers": absolute.at(locate, time, -1)})
