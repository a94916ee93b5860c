"""The slices of a subject's settings that probing and decoding depend on."""

from pathlib import Path

from ..settings.model import Model

ART_FORMATS = {".psd": "psd", ".psb": "psd", ".ora": "ora", ".kra": "kra", ".krz": "kra"}


def is_art_file(path: Path) -> bool:
    return path.suffix.lower() in ART_FORMATS


class ProbeSettings(Model):
    fps: float | None
    layered: bool = False


class DecodeSettings(Model):
    subject: str
    frames: tuple[int, ...]
    needs_alpha: bool
    layered: bool = False
