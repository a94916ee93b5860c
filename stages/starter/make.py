"""Building a new project, and saying what came of it."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from ..fit.paths import overlay_path
from ..review.settings import review_path, review_sheet_path
from ..spine.paths import skeleton_folder
from .choices import CONTACT_SHEET, GAIT

INTERRUPTED = 130


def run_doit(folder: Path, *tasks: str) -> int:
    """Run doit in a project, with its output shown, and return its exit status."""
    sys.stdout.flush()
    with subprocess.Popen([sys.executable, "-m", "doit", *tasks], cwd=folder) as process:
        try:
            return process.wait()
        except KeyboardInterrupt:  # doit has it too, and records what it finished
            process.wait()
            return INTERRUPTED


def ending(folder: Path, name: str) -> Iterator[str]:
    """Yield the last lines of `make`: the subject's verdict, and the files to open."""
    if (review := folder / review_path(name)).is_file():
        yield f"Verdict on {name}: {json.loads(review.read_bytes())['verdict']}. Open:"
    files = {
        Path("build/film.mp4"): "a short film of it",
        review_sheet_path(name): "what the verdict rests on",
        overlay_path(name, GAIT): "its captured gait, over the footage",
        Path("proof/index.html"): "every rigged frame, worst first",
        skeleton_folder(name): "the Spine skeleton",
        Path(CONTACT_SHEET): "the source's frames, numbered",
        Path("pipeline.yaml"): "what was chosen; edit it, and run doit in that folder",
    }
    present = {str(folder / path): text for path, text in files.items() if (folder / path).exists()}
    width = max(map(len, present))
    yield from (f"  {path:<{width}}  {text}" for path, text in present.items())
