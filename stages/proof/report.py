"""Write tests.json."""

import json
from pathlib import Path
from typing import Any

from ..plumbing.files import read_json
from ..plumbing.step import Job
from .summary import Figures, summarise

DIGITS = 4


def write_tests(job: Job[None]) -> None:
    measures = job.input_list("measures")
    subjects = summarise(read_json(path)["figures"] for path in measures)
    report = {"version": 1, "subjects": _rounded(subjects), "frames": list(measures)}
    with job.output("tests").open("w", encoding="utf-8", newline="\n") as file:
        # The encoder asks for each path's figures as it reaches them, so memory stays flat.
        json.dump(report, file, indent=1, ensure_ascii=False, allow_nan=False, default=_figures)
        file.write("\n")


def _figures(path: Path) -> Figures:
    return _rounded(read_json(path)["figures"])


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    return float(f"{value:.{DIGITS}g}") if isinstance(value, float) else value
