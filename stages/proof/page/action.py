"""Write index.html."""

import posixpath
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...fit.paths import overlay_path
from ...plumbing.files import read_json
from ...plumbing.paths import PROOF, View
from ...plumbing.step import Job
from ...review.settings import review_sheet_path
from ..paths import plate_paths
from ..settings import FitName, PageSettings
from ..summary import summarise
from .ranking import LIMITS, concerns


def write_page(job: Job[PageSettings]) -> None:
    measures = job.input_list("measures")
    worst_first = sorted(
        measures, key=lambda path: -concerns(read_json(path)["figures"])[0].severity
    )
    fits = zip(job.settings.fits, job.input_list("fits"), strict=True)
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(figure=_figure, seconds=_seconds)
    templates.globals.update(limits=LIMITS)
    subjects = summarise(read_json(path)["figures"] for path in measures)
    page = templates.get_template("index.html").generate(
        reviews={name: _review(job, name) for name in subjects},
        subjects=subjects,
        frames=map(_frame, worst_first),
        fits=[_fit(fit, path) for fit, path in fits],
        trace=read_json(job.input("trace")) if "trace" in job.inputs else None,
        has_film=job.settings.film,
    )
    with job.output("page").open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(page)


def _review(job: Job[PageSettings], subject: str) -> dict[str, Any] | None:
    if (key := f"review:{subject}") not in job.inputs:
        return None
    return {**read_json(job.input(key)), "sheet": _link(review_sheet_path(subject))}


def _frame(path: Path) -> dict[str, Any]:
    measure = read_json(path)
    view = View(measure["figures"]["subject"], measure["figures"]["frame"])
    whole, close = plate_paths(view)
    return {
        **measure,
        "label": view.label,
        "concerns": [c.text for c in concerns(measure["figures"]) if c.severity >= 1],
        "links": {"all": _link(whole), "rig": _link(close), "heat": _link(view.heat_path)},
    }


def _fit(fit: FitName, path: Path) -> dict[str, Any]:
    overlay = _link(overlay_path(fit.subject, fit.name)) if fit.overlaid else None
    return {"subject": fit.subject, "name": fit.name, "overlay": overlay, "report": read_json(path)}


def _link(path: Path) -> str:
    return quote(posixpath.relpath(f"/{path.as_posix()}", f"/{PROOF.as_posix()}"))


def _figure(value: Any) -> str:
    return (
        f"{value:.3g}"
        if isinstance(value, float)
        else str(value)
        if isinstance(value, int)
        else "–"
    )


def _seconds(value: float | None) -> str:
    return "never" if value is None else f"{value:.2f}"
