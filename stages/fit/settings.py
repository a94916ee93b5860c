"""Which motion to capture."""

from ..settings.model import Frame, Frames, Model


class FitSettings(Model):
    rig: Frame | None = None
    frames: Frames = ()

    def frames_to_rig(self) -> tuple[int, ...]:
        return () if self.rig is None else (self.rig,)

    def frames_to_mask(self) -> tuple[int, ...]:
        return self.frames
