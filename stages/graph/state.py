"""Where the build keeps its own records, and the lock that guards them."""

import contextlib
import hashlib
import os
import platform
import sys
import time
from pathlib import Path

from filelock import FileLock, Timeout

from ..plumbing.errors import InputError
from ..plumbing.paths import BUILD

STATE = BUILD / ".foundrig"
RECEIPTS = STATE / "receipts.jsonl"
DIGESTS = STATE / "digests.json"
CODE = STATE / "code"
TASKS = STATE / "tasks.db"
STAGING = STATE / "staging"
_LOCK = STATE / "lock"
_HOLDER = STATE / "holder.txt"


def cache_folder(step_name: str) -> Path:
    return STATE / "cache" / hashlib.sha256(step_name.encode()).hexdigest()[:16]


def replace_text(path: Path, text: str) -> None:
    draft = path.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def make_state_folder() -> None:
    if BUILD.is_symlink() and not BUILD.exists():
        raise InputError(
            f"{BUILD} is a link to {BUILD.readlink()}, which does not exist. "
            "Mount that disk or make that folder"
        )
    STATE.mkdir(parents=True, exist_ok=True)


def lock_project() -> FileLock:
    """Hold the project until the lock is released or this process ends, however it ends."""
    make_state_folder()
    lock = FileLock(_LOCK, timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        holder = _HOLDER.read_text(encoding="utf-8") if _HOLDER.exists() else "another doit"
        raise InputError(
            f"this project is locked by {holder}. Wait for it to finish, or stop it"
        ) from None
    command = " ".join(["doit", *sys.argv[1:]])
    since = time.strftime("%Y-%m-%d %H:%M:%S")
    holder = f"{command!r}, process {os.getpid()} on {platform.node()}, since {since}"
    with contextlib.suppress(OSError):  # a full disk must not stop `doit clean`
        _HOLDER.unlink(missing_ok=True)
        replace_text(_HOLDER, holder)
    return lock
