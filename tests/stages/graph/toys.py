"""Projects for the real graph and the real `doit`, whose stages are stand-ins that cost nothing."""

import compileall
import shutil
import textwrap
from functools import cache
from pathlib import Path

from tests.fork_server import ForkServer
from tests.projects import Project

ROOT = Path(__file__).parents[3]
REAL_SCORE = "cast: {dog: {}}\nbeats: [{name: a, actor: dog, at: 0, until: 1, path: across}]"
ACTIONS = tuple(f"steps.standin:{name}" for name in ("probe", "write", "spine", "fetch"))
DODO = """
from foundrig.graph import load
from foundrig.steps import standin
standin.install(real_steps={real_steps})
{own}
load(globals())
"""


def make_package(folder):
    """A copy of the package with the stand-ins in it. Returns the folder for PYTHONPATH."""
    shutil.copytree(ROOT / "stages", folder / "foundrig")
    shutil.copy(Path(__file__).with_name("standin_stages.py"), folder / "foundrig/steps/standin.py")
    compileall.compile_dir(folder / "foundrig/steps", quiet=1)
    return folder


@cache
def server_of(package):
    return ForkServer(ACTIONS, PYTHONPATH=str(package))


def subject(name, **changes):
    return {"source": f"archive/{name}", "mask": {"files": f"archive/{name}_masks"}} | changes


def toy_settings(**dog):
    subjects = {"dog": subject("dog", **dog), "cat": subject("cat")}
    return {"subjects": subjects, "film": {"score": "archive/score.yaml"}}


class Toy(Project):
    """A dog of three frames, a cat of one, and a film of the dog."""

    def __init__(self, root, package):
        super().__init__(root)
        self.package, self.server = package, server_of(package)
        self.environment = {"PYTHONPATH": str(package), "FOUNDRIG_WORKERS": "1"}

    def fill(self):
        self.configure(toy_settings())
        self.define("")
        self.write("archive/score.yaml", "dog")
        for name, count in (("dog", 3), ("cat", 1)):
            for frame in range(count):
                self.write(f"archive/{name}/{frame}.png", f"{name} {frame}")
                self.write(f"archive/{name}_masks/{frame}.png", f"mask {frame}")
        return self

    def copy(self, root):
        shutil.copytree(self.root, root)
        return Toy(root, self.package)

    def define(self, own, real_steps=False):
        self.write("dodo.py", DODO.format(own=textwrap.dedent(own), real_steps=real_steps))

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def kept(self):
        files = self.outputs().items()
        return {name[len("build/kept/") :]: data for name, data in files if "/kept/" in name}

    def refused(self, *arguments):
        """The output of a run that must stop with status 3, no traceback and nothing changed."""
        before = self.outputs()
        result = self.doit(*arguments, check=False)
        assert result.code == 3 and "Traceback" not in result.output, result.output
        assert self.outputs() == before
        return result.output

    def out_of_space(self, size, *arguments):
        """Writes past this size fail part-way, as they do on a full disk."""
        import resource

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

        self.environment["PYTHONDONTWRITEBYTECODE"] = "1"
        return self.doit(*arguments, check=False, preexec_fn=limit)
