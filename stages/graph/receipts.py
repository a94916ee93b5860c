"""What each finished step read and wrote, in a journal that survives a kill at any moment."""

import contextlib
import json
from dataclasses import dataclass, field
from functools import cached_property

from .state import RECEIPTS, replace_text


@dataclass(frozen=True)
class Receipt:
    name: str
    wiring: str  # a digest of the action's name and of which path has which key
    code: str
    settings: str
    inputs: dict[str, str]  # path: digest
    outputs: dict[str, str]  # every file written, also those inside a folder
    warnings: list[str]
    refusal: str | None
    by_default: bool
    cause: str  # why the step ran
    # Release 0.1 wrote none of these.
    facts: dict[str, str] = field(default_factory=dict)
    libraries: dict[str, str] = field(default_factory=dict)  # distribution: version
    conclusions: list[str] = field(default_factory=list)
    provisional: bool = False
    forgotten: bool = False
    # The build's own files that the outputs replace. A kill may leave them in place.
    replaced: dict[str, str] = field(default_factory=dict)

    @property
    def files(self) -> dict[str, str]:
        return self.replaced | self.outputs if self.replaced else self.outputs


class Receipts(dict[str, Receipt]):
    """By step name. The last line about a step counts; a torn line is skipped."""

    def __init__(self) -> None:
        super().__init__()
        lines = RECEIPTS.read_bytes().split(b"\n") if RECEIPTS.exists() else []
        for line in lines:
            with contextlib.suppress(ValueError, TypeError):
                receipt = Receipt(**json.loads(line))
                self[receipt.name] = receipt
        if len(lines) > 2 * len(self) + 100:
            self._compact()

    def record(self, receipt: Receipt) -> None:
        with RECEIPTS.open("a", encoding="utf-8") as journal:
            journal.write(_line(receipt))
        self[receipt.name] = receipt
        for file in receipt.files:
            self._writers.setdefault(file, []).append(receipt.name)

    def drop(self, names: list[str]) -> None:
        for name in names:
            del self[name]
        if names:
            self._compact()

    def claims(self, file: str) -> dict[str, Receipt]:
        """The receipts that list a file."""
        receipts = (self.get(name) for name in self._writers.get(file, ()))
        return {r.name: r for r in receipts if r and (file in r.outputs or file in r.replaced)}

    @cached_property
    def _writers(self) -> dict[str, list[str]]:
        """The steps that list each file, or once did."""
        writers: dict[str, list[str]] = {}
        for name, receipt in self.items():
            for file in receipt.files:
                writers.setdefault(file, []).append(name)
        return writers

    def _compact(self) -> None:
        # On a full disk the old journal stays, and shows the dropped steps' outputs as missing.
        with contextlib.suppress(OSError):
            replace_text(RECEIPTS, "".join(map(_line, self.values())))


def _line(receipt: Receipt) -> str:
    # The newline comes first, so that a line torn by a full disk cannot spoil the next.
    return "\n" + json.dumps(vars(receipt), separators=(",", ":"))
