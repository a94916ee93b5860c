"""Where a fit's files are, relative to the project."""

from pathlib import Path

from ..plumbing.paths import BUILD

VIEW_FRAME = "frame.json"
VIEW_PUPPET = "puppet.npz"


def report_path(subject: str, name: str) -> Path:
    return _path(subject, f"{name}.json")


def motion_path(subject: str, name: str) -> Path:
    return _path(subject, f"{name}.motion.json")


def gait_path(subject: str, name: str) -> Path:
    return BUILD / subject / "gaits" / f"{name}.gait.json"


def overlay_path(subject: str, name: str) -> Path:
    return _path(subject, f"{name}.mp4")


def view_path(subject: str, name: str) -> Path:
    """The folder that holds VIEW_FRAME and VIEW_PUPPET: the view that a fit poses."""
    return _path(subject, f"{name}.view")


def _path(subject: str, file_name: str) -> Path:
    return BUILD / subject / "fit" / file_name
