"""The slices of a subject's settings that probing and decoding depend on."""

from ..settings.model import Model


class ProbeSettings(Model):
    fps: float | None


class DecodeSettings(Model):
    subject: str
    frames: tuple[int, ...]
    needs_alpha: bool
