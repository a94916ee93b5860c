"""A bar on a terminal, and a plain line for each step elsewhere."""

import re
import sys
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Any

QUIET_SECONDS = 15
COUNT = re.compile(r"(\d+) of (\d+)")
PACE_REPORTS = 12  # only the latest set the pace, as a resumed step races through its first


def time_left(reports: Sequence[tuple[float, int]], total: int) -> str:
    """Return words to add to a report, from the time in s and the count of those so far.

    >>> time_left([(0.0, 1), (4.0, 3), (8.0, 5)], 26), time_left([(0.0, 1), (9.0, 4)], 90)
    (', about 45 s left', ', about 4 min left')
    >>> time_left([(0.0, 1)], 9)
    ''
    """
    (start, first), (now, done) = reports[0], reports[-1]
    if not first + 2 < done < total:
        return ""
    seconds = (total - done) * (now - start) / (done - first)
    if seconds > 90:
        return f", about {round(seconds / 60)} min left"
    return f", about {5 * (int(seconds) // 5 + 1)} s left"


class Progress:
    def __init__(self, silent: bool) -> None:
        self._silent = silent
        self._bar: Any = None
        self._reports: dict[str, deque[tuple[float, int]]] = defaultdict(
            lambda: deque(maxlen=PACE_REPORTS)
        )
        self._last_line = time.monotonic()

    def start(self, total: int) -> None:
        if not self._silent and sys.stdout.isatty():
            from rich import progress

            self._bar = progress.Progress(
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TimeElapsedColumn(),
                progress.TextColumn("{task.description}", markup=False),
                transient=True,
            )
            self._task = self._bar.add_task("", total=total)
            self._bar.start()

    def begin(self, name: str) -> None:
        if self._bar:
            self._bar.update(self._task, description=name)

    def update(self, name: str, text: str) -> None:
        """Show a running step's report. One that counts, as "3 of 40", gains the time left."""
        if count := COUNT.search(text):
            self._reports[name].append((time.monotonic(), int(count[1])))
            text += time_left(self._reports[name], int(count[2]))
        if self._bar:
            self.begin(f"{name}: {text}")
        elif time.monotonic() - self._last_line > QUIET_SECONDS:
            self._write(f"... {name}: {text}")

    def finish(self, name: str, built: bool) -> None:
        if self._bar:
            self._bar.advance(self._task)
        elif built:
            self._write(f"built {name}")

    def stop(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def _write(self, line: str) -> None:
        if self._silent:
            return
        self._last_line = time.monotonic()
        sys.stdout.write(f"{line}\n")  # one call, so that threads' lines do not mix
        sys.stdout.flush()
