"""The verdict of every assertion, as data and as text."""

from dataclasses import dataclass, field
from typing import Any

from ..errors import RigcError

PASS, FAIL, SKIP, PROF = "PASS", "FAIL", "SKIP", "PROF"


@dataclass(frozen=True)
class Result:
    assertion: str
    verdict: str
    detail: str = ""

    def __str__(self) -> str:
        return f"  {self.verdict}  {self.assertion}" + (f": {self.detail}" if self.detail else "")


@dataclass
class Report:
    """An assertion has one result, or one for each thing that fails it."""

    profile: str
    results: list[Result]
    stats: dict[str, int]
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def having(self, verdict: str) -> list[Result]:
        return [result for result in self.results if result.verdict == verdict]

    @property
    def failures(self) -> list[Result]:
        return self.having(FAIL)

    @property
    def ok(self) -> bool:
        return not self.failures

    def to_json(self) -> dict[str, Any]:
        def listed(verdict: str, label: str) -> list[dict[str, str]]:
            return [{"assertion": r.assertion, label: r.detail} for r in self.having(verdict)]

        return {
            "failures": listed(FAIL, "detail"),
            "passed": [result.assertion for result in self.having(PASS)],
            "skipped": listed(SKIP, "reason"),
            "profileSkipped": listed(PROF, "kind"),
            "profile": self.profile,
            "stats": self.stats,
            "notes": self.notes,
        }

    def __str__(self) -> str:
        failed, passed, skipped, excluded = (
            len({result.assertion for result in self.having(verdict)})
            for verdict in (FAIL, PASS, SKIP, PROF)
        )
        total = f"{passed} passed, {failed} failed, {skipped} skipped, {excluded} not in profile"
        notes = [f"  {note}" for note in self.notes]
        return "\n".join([f"profile {self.profile}", *notes, *map(str, self.results), total])


class ValidationError(RigcError):
    """A skeleton failed an assertion. `report` holds every verdict."""

    def __init__(self, headline: str, report: Report) -> None:
        super().__init__(headline, report)
        self.headline, self.report = headline, report

    def __str__(self) -> str:
        return "\n".join([self.headline, *map(str, self.report.failures)])
