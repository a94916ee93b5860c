"""Runs each benchmark of this folder in a process of its own."""

import argparse
import importlib
import os
import subprocess
import sys
from pathlib import Path

from foundrig.graph.workers import ONE_THREAD

NAMES = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))


def report(name, data):
    print(f"\n== {name}", flush=True)
    for line in importlib.import_module(f"tests.benchmarks.{name}").run(data):
        print(line, flush=True)


def main():
    parser = argparse.ArgumentParser(prog="doit bench")
    parser.add_argument("names", nargs="*", help=f"of {', '.join(NAMES)}; default all")
    parser.add_argument("--data", type=Path, required=True)
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"there is no benchmark {unknown.pop()}. Known: {', '.join(NAMES)}")
    if not (arguments.data / "footage").is_dir():
        parser.error(f"{arguments.data} has no footage folder. Name the data folder with --data")
    if len(arguments.names) == 1:
        os.environ.update(ONE_THREAD)
        return report(arguments.names[0], arguments.data.resolve())
    command = [sys.executable, "-m", "tests.benchmarks", "--data", arguments.data]
    codes = [subprocess.run([*command, name]).returncode for name in arguments.names or NAMES]
    return max(codes)


if __name__ == "__main__":
    sys.exit(main())
