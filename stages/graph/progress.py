"""A bar on a terminal, and a plain line for each step elsewhere."""

import sys
from typing import Any


class Progress:
    def __init__(self) -> None:
        self._bar: Any = None

    def start(self, total: int) -> None:
        if total and sys.stdout.isatty():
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

    def finish(self, name: str, built: bool) -> None:
        if self._bar:
            self._bar.advance(self._task)
        elif built:
            sys.stdout.write(f"built {name}\n")
            sys.stdout.flush()

    def stop(self) -> None:
        if self._bar:
            self._bar.stop()
