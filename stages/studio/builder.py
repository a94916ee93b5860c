"""Keeps the build following the edits: first the frame on show, then its subject's review."""

import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace

from ..graph.resident import Resident, RunResult
from ..graph.workers import core_count
from ..plumbing.errors import InputError
from ..plumbing.paths import View

QUIET_SECONDS = 1.5  # with no edit, before the rest of the subject is built
WATCH_SECONDS = 1.0


@dataclass(frozen=True)
class BuildStatus:
    phase: str = "idle"  # frame, waiting, subject, export, idle or stopped
    done: int = 0
    total: int = 0
    step: str = ""
    failures: tuple[str, ...] = ()
    rounds: int = 0  # runs that have ended: built files change only when this does
    exported: bool = False


class Builder:
    """The frame's worker outlasts an edit, so it stays warm. The others are interrupted."""

    def __init__(self, changed: Callable[[], None], played: Callable[[View], View]) -> None:
        """`played` gives the view whose clip the page plays while it shows another."""
        self.status = BuildStatus()
        self._changed, self._played = changed, played
        self._front, self._back = Resident(1), Resident(core_count())
        self.view: View | None = None
        self._not_before = 0.0
        self._export = self._stopped = self._behind = False
        self._wake = threading.Event()
        self._lock = threading.Lock()
        threading.Thread(target=self._serve, daemon=True).start()

    def follow(self, view: View | None, *, export: bool = False, retrack: bool = False) -> None:
        """Start again, for this view or for none.

        With `retrack`, SAM's prompts have changed: a track in hand is given up, and the next waits
        for a pause in the clicks.
        """
        with self._lock:
            self.view, self._export, self._stopped = view, export, False
            self._wake.set()
            if retrack:
                self._not_before = time.monotonic() + QUIET_SECONDS
                if self.status.step.startswith("track:"):
                    self._front.kill()
            self._tell(phase="frame" if view else "idle", exported=False)
            if self._behind:
                self._back.kill()

    def turn_to(self, view: View) -> None:
        """Follow another view. A build of its whole subject that is under way goes on."""
        with self._lock:
            under_way = self._behind and not self._wake.is_set()
            if under_way and self.view and self.view.subject == view.subject:
                self.view = view
                return
        self.follow(view)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            self._wake.set()
            self._front.kill()
            self._back.kill()

    def _serve(self) -> None:
        locked = False
        while True:
            woken = self._wake.wait(WATCH_SECONDS)
            if not (woken or (not self._stopped and (locked or self._front.outdated()))):
                continue
            with self._lock:
                self._wake.clear()
                view, export, stopped = self.view, self._export, self._stopped
            if stopped or not view:
                self._tell(
                    phase="stopped" if stopped else "idle",
                    failures=self.status.failures if view else (),
                )
                continue
            if self._wake.wait(max(self._not_before - time.monotonic(), 0)):
                continue
            result = self._build(view, export)
            locked = any("project is locked by" in failure for failure in result.failures)
            with self._lock:
                if not self._wake.is_set():
                    self._tell(phase="idle", exported=export and not result.failures)

    def _build(self, view: View, export: bool) -> RunResult:
        # A word that names no step is passed over.
        words = [f"track:{view.subject}", view.task("mask"), self._played(view).task("puppet")]
        result = self._run(self._front, "frame", view.subject, words)
        if result.failures or self._wake.wait(0 if export else QUIET_SECONDS):
            return result
        self._behind = True
        try:
            words = [] if export else [f"review:{view.subject}"]
            return self._run(self._back, "export" if export else "subject", view.subject, words)
        finally:
            self._behind = False

    def _run(self, resident: Resident, phase: str, subject: str, words: list[str]) -> RunResult:
        def watch(done: int, total: int, step: str) -> None:
            with self._lock:
                now = self.status.phase if self._wake.is_set() else phase
                self._tell(phase=now, done=done, total=total, step=step)

        try:
            result = resident.run(subject, words, self._wake, watch)
        except (InputError, OSError) as error:
            result = RunResult([str(error)])
        except Exception:  # a bug must not end the thread, and with it every later build
            result = RunResult([traceback.format_exc()])
        with self._lock:
            failures = tuple(dict.fromkeys(result.failures))
            phase = self.status.phase if self._wake.is_set() else "waiting"
            self._tell(phase=phase, step="", failures=failures, rounds=self.status.rounds + 1)
        return result

    def _tell(self, **changes: object) -> None:
        self.status = replace(self.status, **changes)  # type: ignore[arg-type]
        self._changed()
