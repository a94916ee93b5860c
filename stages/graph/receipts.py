"""What each finished step read and wrote, in a journal that survives a kill at any moment."""

import contextlib
import json
from dataclasses import dataclass, field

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
    conclusions: list[str] = field(default_factory=list)
    provisional: bool = False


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
            self._rewrite()

    def record(self, receipt: Receipt) -> None:
        with RECEIPTS.open("a", encoding="utf-8") as journal:
            journal.write(_line(receipt))
        self[receipt.name] = receipt

    def forget(self, names: list[str]) -> None:
        for name in names:
            del self[name]
        if names:
            self._rewrite()

    def _rewrite(self) -> None:
        replace_text(RECEIPTS, "".join(map(_line, self.values())))


def _line(receipt: Receipt) -> str:
    # The newline comes first, so that a line torn by a full disk cannot spoil the next.
    return "\n" + json.dumps(vars(receipt), separators=(",", ":"))
