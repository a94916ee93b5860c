"""Cheap stages for testing the graph. `toys.py` copies this into the package, as steps/standin.py.

Sources, masks and outputs are text. An output is a digest of all that its step reads, so it is
wrong if the graph ever runs a step too early, or fails to run it.
"""

import hashlib
import importlib
import json
import os
import time
from dataclasses import replace
from pathlib import Path

from foundrig.plumbing.errors import InputError, Refusal
from foundrig.plumbing.step import Step, paths_of

SIZES = {"mesh.npz": 3_000, "film.mp4": 30_000}  # so that a full disk stops different steps


def install(real_steps=False):
    """Call in a dodo.py. With `real_steps`, only the actions are stand-ins."""
    planning = importlib.import_module("foundrig.graph.planning")  # unseen by the code's digest
    declare, probe_step = planning.declare, planning.probe_step
    planning.probe_step = lambda *given: replace(probe_step(*given), action="steps.standin:probe")
    planning.declare = lambda stage, project: [
        step if "standin" in step.action else replace(step, action="steps.standin:write")
        for step in (
            film(project) if stage == "film" and not real_steps else declare(stage, project)
        )
    ]
    if not real_steps:
        planning.STAGES = ("decode", "track", "mask", "standin", "film")


def _step(name, inputs, outputs, settings=None, action="write", **more):
    return Step(name, f"steps.standin:{action}", {"in": inputs}, {"out": outputs}, settings, **more)


def steps(project):
    model = Path("build/model.json")
    yield _step("model", [], [model], action="fetch", facts={"model": os.getenv("REVISION", "1")})
    heat = []
    for name, subject in project.subjects.items():
        for view in subject.views:
            rig = [view.mask_path, view.picture_path, model]
            yield _step(view.task("mesh"), rig, [view.mesh_path], subject.settings.mesh)
            yield _step(view.task("heat"), [view.mesh_path], [view.heat_path])
            heat.append(view.heat_path)
        meshes, spine = [view.mesh_path for view in subject.views], subject.folder / "spine"
        yield _step(f"spine:{name}", meshes, [spine], action="spine")
        yield _step(f"clips:{name}", [spine], [subject.folder / "clips"])
    yield _step("proof:page", heat, [Path("proof/index.html")])


def film(project):
    """The score is the name of the one subject that the film casts."""
    if project.settings.film:
        score = project.settings.film.score
        if not score.exists() or (cast := score.read_text().split()[0]) not in project.subjects:
            raise InputError(f"{score.as_posix()} casts nobody")
        yield _step("film", [score, Path("build", cast, "spine")], [Path("build/film.mp4")])


def probe(job):
    frames = sorted(job.input("source").iterdir())
    if b"corrupt" in frames[0].read_bytes():
        raise InputError(f"{frames[0].as_posix()} is corrupt")
    footage = {"count": len(frames), "width": 200, "height": 100, "fps": job.settings.fps or 8}
    job.output("source").write_text(json.dumps(footage))


def write(job):
    """A mask's text can ask for a refusal or a failure. Trailing spaces do not count.

    While the file `wait` holds a mask's text, that mask's step waits.
    """
    read = b"\0".join(f.read_bytes().rstrip() for p in paths_of(job.inputs) for f in _files(p))
    if Path("wait").exists() and Path("wait").read_bytes() == read:
        Path("waiting").write_text(str(os.getppid()))
        while Path("wait").exists():
            time.sleep(0.02)
    if b"refuse" in read:
        job.refusal = Refusal("mask", "it is empty")
    if b"fail" in read:
        raise InputError("this mask fails")
    if b"stdin" in read:
        job.warn(f"descriptor 0 is null: {os.path.samestat(os.fstat(0), os.stat(os.devnull))}")  # noqa: PTH116
    settings = job.settings.model_dump_json() if job.settings else ""
    digest = hashlib.sha256(read + settings.encode()).hexdigest()
    for path in paths_of(job.outputs):
        file = path if path.suffix else path / "skeleton.json"
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"{file.name} {digest}".ljust(SIZES.get(file.name, 0), "."))
    return digest


def _files(path):
    if path.parts[0] == "build":
        return [path / "skeleton.json" if path.is_dir() else path]
    return sorted(path.iterdir()) if path.is_dir() else [path]


def spine(job):
    """The folder holds a page for each frame, so its files come and go."""
    digest = write(job)
    folder = job.output_list("out")[0]
    for mesh in job.input_list("in"):
        (folder / f"{mesh.parent.name}.png").write_text(digest)
    job.conclude(f"{folder.parent.name}: good")


def fetch(job):
    job.provisional = "OFFLINE" in os.environ
    if job.provisional:
        job.warn("there is no model")
    job.output_list("out")[0].write_text(str(job.provisional))


def never_called():
    import jinja2  # noqa: F401 - a library for the receipts to name
