"""Starting a project for a source, and telling the user what was chosen."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..bodies import DEFAULT
from ..decode.source import describe
from ..plumbing.errors import InputError
from ..track.extra import has_extra, install_advice
from .choices import CONTACT_SHEET, GAIT, SUBJECT_SHEET, Choices, frames_text
from .look import look, spread_views
from .project import check_free, placed_body, source_contents, subject_name, write_project


def start_from_source(
    folder: Path,
    source: Path,
    *,
    body: str | Path | None = None,
    box: list[int] | None = None,
    subject: int | None = None,
    to_build: bool = False,
) -> Choices:
    """Look at a source, write its project and print what was chosen.

    If it is `to_build` at once and cannot be, nothing is written, so that the same command
    works once the missing extra or model is there.
    """
    check_free(folder, ["dodo.py", "pipeline.yaml"])
    placed_body(folder, body or DEFAULT)  # a wrong plan is refused before the slow part
    footage = describe(source)
    print(f"Looking at {source}...", flush=True)
    choices = look(source, footage, box, subject)
    if box and not to_build:  # as released: `init --box` rigs frames from end to end
        choices = replace(choices, rigged=spread_views(footage))
    obstacle = choices.obstacle
    if choices.mask is None and not has_extra():
        obstacle = (
            f"{source} needs SAM to cut its subject out, and SAM is not installed. Run\n"
            f"{install_advice()}"
        )
    if obstacle and to_build:
        raise InputError(f"{obstacle}\n  Then run this command again.")
    write_project(folder, source_contents(folder, source, footage, body, choices))
    if obstacle:
        print(obstacle)
    if not choices.needs_box:
        print(*_account(folder, choices, seen_body=body is None), sep="\n")
    elif obstacle:
        print("Then start again in a new folder to have the subject found, or give it a box.")
    else:
        print(
            f"Saw no person or animal to rig in {source}. If there is one, write a box round it "
            f"under prompts in {folder / 'pipeline.yaml'}.\n"
            f"  `doit grid` draws build/{subject_name(source)}/grid.png, to read the box from."
        )
    return choices


def _account(folder: Path, choices: Choices, seen_body: bool) -> Iterator[str]:
    if len(choices.subjects) > 1:
        yield (
            f"Saw {len(choices.subjects)} subjects, and took number {choices.picked} in "
            f"{folder / SUBJECT_SHEET}. For another, start in a new folder with --subject NUMBER."
        )
    yield f"Mask: {choices.mask_reason}."
    if seen_body:
        unclear = f"Could not tell the body, and took it for a {DEFAULT}"
        said = f"Saw a {choices.body}" if choices.body else unclear
        yield f"{said}. If that is wrong, change body in pipeline.yaml."
    if choices.gait:
        holds = "a whole stride" if choices.striding else "the best view, but no clear stride"
        yield (
            f"Frames {frames_text(choices.gait)} hold {holds}, and become the fit `{GAIT}`. "
            f"{folder / CONTACT_SHEET} shows the others."
        )
