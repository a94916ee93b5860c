"""Where the proof's files are, relative to the project."""

from pathlib import Path

from ..plumbing.paths import PROOF, View

TESTS_PATH = PROOF / "tests.json"
PAGE_PATH = PROOF / "index.html"


def measure_path(view: View) -> Path:
    return view.folder / "measure.json"


def plate_paths(view: View) -> list[Path]:
    """The page's pictures of a frame: the whole of it, then its mask, mesh and skeleton."""
    return [PROOF / "frames" / f"{view.subject}_{view.label}_{kind}.jpg" for kind in ("all", "rig")]
