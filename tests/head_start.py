"""Hands one test's build to a later test of nearly the same project, on any xdist worker.

The later `doit` checks every receipt, so it redoes what differs and gives a clean build's bytes.
"""

import shutil
from pathlib import Path
from tempfile import mkdtemp

STORE = None  # a folder for this run of the tests; benchmarks have none


def offer(root, name):
    """Keep a copy of a project's build under a name."""
    draft = Path(mkdtemp(dir=STORE))
    shutil.copytree(root / "build", draft, dirs_exist_ok=True)
    draft.rename(STORE / name)


def take(root, name):
    """Start a project's build from the one of that name, if it has been offered yet."""
    if STORE and (STORE / name).exists():
        shutil.copytree(STORE / name, root / "build")
