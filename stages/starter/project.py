"""Writing a new project: empty, the demo, or one made for a source."""

import json
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

import jinja2

from ..bodies import BUILT_IN, DEFAULT
from ..decode.info import SourceInfo
from ..plumbing.errors import InputError
from ..plumbing.paths import RESERVED_NAMES
from ..settings.model import MAX_NAME_LENGTH
from ..settings.plans import read_plan
from .choices import CONTACT_SHEET, GAIT, SUBJECT_SHEET, Choices, frames_text

DODO = (
    "from foundrig.graph import load\n\nload(globals())  # tasks of your own go above this line\n"
)

Contents = dict[str, str | bytes | Path]  # a path in the project: what it holds, or a file to copy


def check_free(folder: Path, names: Iterable[str]) -> None:
    """Raise InputError if any of these files is in the folder."""
    if taken := [name for name in names if (folder / name).exists()]:
        resume = ", or run doit in that one to build it" if "dodo.py" in taken else ""
        raise InputError(
            f"{folder} already has {', '.join(taken)}. Name a new or empty folder{resume}"
        )


def write_project(folder: Path, contents: Contents) -> None:
    """Write every file or none: nothing that is already there is replaced."""
    contents = {"dodo.py": DODO, **contents}
    check_free(folder, contents)
    (folder / "archive").mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        if isinstance(content, Path):
            shutil.copyfile(content, folder / name)
        elif isinstance(content, bytes):
            (folder / name).write_bytes(content)
        else:
            (folder / name).write_text(content, encoding="utf-8")


def demo_contents() -> Contents:
    package = Path(__file__).parent.parent
    # A wheel carries a copy of the demo; an editable install finds it in the checkout.
    demo = package / "demo" if (package / "demo").is_dir() else package.parent
    files = [demo / "pipeline.yaml", *sorted((demo / "archive").glob("[!.]*"))]
    return {file.relative_to(demo).as_posix(): file for file in files if file.is_file()}


def blank_contents(folder: Path, body: str | Path) -> Contents:
    body, copies = placed_body(folder, body)
    return copies | _from_templates(
        name="dog", source="archive/dog.mp4", body=body, chosen=Choices()
    )


def source_contents(
    folder: Path, source: Path, footage: SourceInfo, body: str | Path | None, chosen: Choices
) -> Contents:
    """A single picture is copied into the project. Footage, which may be large, stays put."""
    source, folder = source.resolve(), folder.resolve()
    reason = "The body that was seen." if chosen.body else "A guess: the body was not clear."
    setting, copies = placed_body(folder, body or chosen.body or DEFAULT)
    # The sheets are only aids, so one gives way to a file of the user's.
    copies |= {name: png for name, png in chosen.sheets.items() if not (folder / name).exists()}
    if source.is_relative_to(folder):
        place = source.relative_to(folder).as_posix()
    elif source.is_file() and footage.count == 1:
        place = f"archive/{source.name}"
        copies[place] = source
    else:
        place = source.as_posix()
    return copies | _from_templates(
        name=subject_name(source),
        source=place,
        body=setting,
        body_reason=None if body else reason,
        chosen=chosen,
    )


def placed_body(folder: Path, body: str | Path) -> tuple[str, Contents]:
    """Return the `body` setting, and the plan to copy into the project if it lies outside."""
    if isinstance(body, str):
        return body, {}
    if not body.is_file():
        raise InputError(f"{body} is not a file. Name a body plan, or one of {', '.join(BUILT_IN)}")
    read_plan(body)
    if body.resolve().is_relative_to(folder.resolve()):
        return f"./{body.resolve().relative_to(folder.resolve()).as_posix()}", {}
    place = "archive/body.yaml" if body.name == "score.yaml" else f"archive/{body.name}"
    return place, {place: body}


def subject_name(source: Path) -> str:
    """A name that needs no quoting in a shell."""
    name = re.sub(r"[\s\x00-\x2c./:-@\[-^`{-\x7f]+", "-", source.stem)[:MAX_NAME_LENGTH].strip("-")
    return name if name and name.casefold() not in RESERVED_NAMES else "subject"


def _from_templates(**values: object) -> Contents:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    templates = jinja2.Environment(loader=loader, trim_blocks=True, keep_trailing_newline=True)
    templates.filters |= {"quote": _quote, "frames": frames_text}
    values |= {"gait": GAIT, "contact_sheet": CONTACT_SHEET, "subject_sheet": SUBJECT_SHEET}
    return {
        "pipeline.yaml": templates.get_template("pipeline.yaml.j2").render(values),
        "archive/score.yaml": templates.get_template("score.yaml.j2").render(values),
    }


def _quote(text: str) -> str:
    plain = re.fullmatch(r"[^\W\d][\w./-]*", text) and text.lower() not in ("null", "true", "false")
    return text if plain else json.dumps(text, ensure_ascii=False)
