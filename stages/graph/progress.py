"""A bar on a terminal, and a plain line for each step elsewhere."""

import sys
import time
from typing import Any

QUIET_SECONDS = 15


class Progress:
    def __init__(self, silent: bool) -> None:
        self._silent = silent
        self._bar: Any = None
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
