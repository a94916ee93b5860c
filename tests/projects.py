"""A project in a temporary folder, built by the real `doit` command."""

import os
import subprocess
import sys
from dataclasses import dataclass

import yaml
from foundrig.starter.project import DODO


@dataclass
class Result:
    code: int
    output: str

    @property
    def built(self):
        lines = self.output.splitlines()
        return {line.removeprefix("built ") for line in lines if line.startswith("built ")}


class Project:
    server = None  # the tests' ForkServer; benchmarks time whole processes

    def __init__(self, root, settings=None):
        self.root = root
        self.environment = {}
        (root / "archive").mkdir(parents=True, exist_ok=True)
        if not (root / "dodo.py").exists():
            (root / "dodo.py").write_text(DODO, encoding="utf-8")
        if settings:
            self.configure(settings)

    def configure(self, settings):
        text = yaml.safe_dump(settings, allow_unicode=True, sort_keys=False)
        (self.root / "pipeline.yaml").write_text(text, encoding="utf-8")

    def start(self, *arguments, stdout=subprocess.PIPE, **options):
        return subprocess.Popen(
            [sys.executable, "-m", "doit", *arguments],
            cwd=self.root,
            env=os.environ | self.environment,
            stdout=stdout,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **options,
        )

    def doit(self, *arguments, check=True, **options):
        """Run to the end: in a fork of the server, unless that could make a difference."""
        environment = os.environ | self.environment
        if self.server and not options and self.server.suits(environment):
            result = Result(*self.server.doit(arguments, self.root, environment))
        else:
            with self.start(*arguments, **options) as process:
                output = process.communicate()[0]
            result = Result(process.returncode, output)
        assert not check or result.code == 0, result.output
        return result

    def outputs(self):
        """The bytes of every file under build/ and proof/, less the build's own records."""
        files = [
            p for top in ("build", "proof") for p in (self.root / top).rglob("*") if p.is_file()
        ]
        names = {path: path.relative_to(self.root).as_posix() for path in files}
        return {name: path.read_bytes() for path, name in names.items() if "/." not in name}
