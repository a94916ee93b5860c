"""Work that one run of the tests does once, whichever xdist worker comes to it first."""

import hashlib
import pickle
import shutil
from functools import wraps
from pathlib import Path
from tempfile import mkdtemp

from filelock import FileLock

STORE = None  # a folder for this run of the tests; benchmarks have none


def shared(function):
    """Keep a pure function's results in the store. Each call gets its own copy."""

    @wraps(function)
    def stored(*arguments):
        if not STORE:
            return function(*arguments)
        digest = hashlib.sha256(pickle.dumps(arguments)).hexdigest()[:24]
        path = STORE / f"{function.__module__}.{function.__qualname__}-{digest}"
        with FileLock(f"{path}.lock"):
            if not path.exists():
                path.write_bytes(pickle.dumps(function(*arguments)))
        return pickle.loads(path.read_bytes())

    return stored


def offer_build(root, name):
    """Keep a copy of a project's build, for a later test of nearly the same project."""
    draft = Path(mkdtemp(dir=STORE))
    shutil.copytree(root / "build", draft, dirs_exist_ok=True)
    draft.rename(STORE / name)


def take_build(root, name):
    """Start a project's build from the one of that name, if it has been offered yet.

    `doit` checks every receipt, so it redoes what differs and gives a clean build's bytes.
    """
    if STORE and (STORE / name).exists():
        shutil.copytree(STORE / name, root / "build")
