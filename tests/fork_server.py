"""A process that imports the stages once, and then forks each `doit` that the tests ask for."""

import atexit
import os
import pickle
import re
import subprocess
import sys
from functools import cached_property
from pathlib import Path

from foundrig.graph.workers import ONE_THREAD

from tests.forks import fork_doit, warm_up

ROOT = Path(__file__).parent.parent
READ_LATE = ("FOUNDRIG_", "PYTEST_")  # variables that nothing reads as it is imported


def real_actions():
    """Every action that the stages declare."""
    declarations = "".join(path.read_text("utf-8") for path in ROOT.glob("stages/steps/*.py"))
    return sorted(set(re.findall(r'"([a-z_.]+action:\w+)"', declarations)))


class ForkServer:
    """Starts on first use. `environment` is added to this process's."""

    def __init__(self, actions, **environment):
        self._actions, self._environment = actions, os.environ | environment

    def suits(self, environment):
        """Whether a fork would behave as a new process with this whole environment."""
        changed = {name for name, _ in environment.items() ^ self._environment.items()}
        return sys.platform == "linux" and all(name.startswith(READ_LATE) for name in changed)

    def doit(self, arguments, cwd, environment):
        """Return the exit status and the output."""
        pickle.dump((arguments, cwd, environment), self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    @cached_property
    def _process(self):
        process = subprocess.Popen(
            [sys.executable, "-m", __name__, *self._actions],
            cwd=ROOT,
            env=self._environment | ONE_THREAD,  # a library's threads do not survive a fork
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        atexit.register(process.communicate)
        return process


def serve(actions):
    warm_up(actions)
    if "numba" in sys.modules:
        from numba.core.registry import cpu_target

        cpu_target.target_context.refresh()  # most of the cost of loading a first kernel
    while sys.stdin.buffer.peek():
        arguments, cwd, environment = pickle.load(sys.stdin.buffer)
        for name in filter(lambda name: name.startswith(READ_LATE), list(os.environ)):
            del os.environ[name]
        with fork_doit(arguments, cwd, environment | ONE_THREAD) as process:
            process.stdin.close()
            with process.stdout:
                output = process.stdout.read()
        pickle.dump((process.returncode, output), sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    serve(tuple(sys.argv[1:]))
