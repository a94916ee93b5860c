"""The demo's tasks, as in any project, and the repository's own: test, lint and bench."""

import subprocess
import sys

from foundrig.graph import load


def python(*arguments):
    return subprocess.run([sys.executable, "-m", *arguments], check=False).returncode == 0


def task_test():
    """Run the tests, or those named: test tests/rigc"""
    return {"actions": [lambda paths: python("pytest", "-n", "auto", *paths)], "pos_arg": "paths"}


def task_lint():
    """Run ruff on all code and mypy on the source"""
    commands = [("ruff", "check"), ("ruff", "format", "--check"), ("mypy",)]
    return {"actions": [(python, command) for command in commands]}


def task_bench():
    """Measure speed and accuracy: bench --data DIR [--only NAME]"""

    def bench(data, only):
        return python("tests.benchmarks", *only, "--data", data)

    return {
        "actions": [bench],
        "params": [
            {"name": "data", "long": "data", "default": "../shared/data"},
            {"name": "only", "long": "only", "type": list, "default": []},
        ],
    }


load(globals())
