"""Copies the demo into the wheel, for `foundrig init --demo`. The rest is in pyproject.toml."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithDemo(build_py):
    def run(self):
        shutil.rmtree(self.build_lib, ignore_errors=True)  # or deleted modules would ship
        super().run()
        demo = Path(self.build_lib, "foundrig", "demo")
        shutil.copytree("archive", demo / "archive")
        shutil.copy("pipeline.yaml", demo)


setup(cmdclass={"build_py": BuildWithDemo})
