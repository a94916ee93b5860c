"""`rigc build`: compile, run the assertions, and write only if none fails."""

import gc
import json
import marshal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .candidate import ATLAS_NAME, SKELETON_NAME
from .compiler.specs import Compiled, Specs
from .compiler.text import skeleton_text
from .errors import UsageError
from .files import read_bytes, write_file
from .validation.assertions import examine, is_html
from .validation.report import Report, ValidationError
from .validation.subject import Subject


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large build makes millions of objects and no cycles, so searching them is wasted time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def build(
    rig: str | Path,
    motion: str | Path,
    out: str | Path,
    *,
    images: str | Path | None = None,
    manifest: str | Path | None = None,
    profile: str = "spine",
    copy_images: bool = False,
) -> Report:
    """Compile two spec files into `out`/skeleton.json and `out`/skeleton.atlas.

    Raises RigcError for a mistake in a spec, and ValidationError if an assertion fails.
    """
    html, out = is_html(profile), Path(out)
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out}: this is a file; --out needs a directory.")
    specs = Specs(rig, motion, images=images, manifest=manifest)
    compiled = specs.compile()
    text = skeleton_text(compiled.skeleton)
    atlas, pages = compiled.images.atlas(out, copy=copy_images)
    subject = Subject(
        read_skeleton=lambda: json.loads(text),
        read_atlas=lambda: atlas,
        skeleton_path=out / SKELETON_NAME,
        atlas_path=out / ATLAS_NAME,
        page_file=lambda name: pages.get(name, out / name),
        html=html,
        known=compiled.facts,
        deterministic=_same_output(compiled, specs.compile()),
    )
    report = examine(subject)
    report.warnings = compiled.warnings
    report.notes += compiled.notes
    if not report.ok:
        headline = f"{rig} and {motion}: the skeleton fails validation; nothing was written."
        raise ValidationError(headline, report)
    if copy_images:
        for name, file in pages.items():
            if file != out.resolve() / name:
                write_file(out / name, read_bytes(file))
    write_file(subject.atlas_path, atlas)
    write_file(subject.skeleton_path, text)
    return report


def _same_output(first: Compiled, second: Compiled) -> bool:
    # Unlike ==, marshal sees the order of keys, and it is far faster than writing the text again.
    # Its version 2 depends on values alone, not on which objects are shared.
    same_skeleton = marshal.dumps(first.skeleton, 2) == marshal.dumps(second.skeleton, 2)
    return same_skeleton and first.images.pages == second.images.pages
