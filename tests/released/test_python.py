"""The released functions take the same arguments and give the same kinds of result."""

import inspect
from importlib.metadata import entry_points

import numpy as np
import pytest
import yaml
from foundrig.weights import ConvergenceError, solve_bbw

import rigc
from tests.released.release import V1

SIGNATURES = {
    "build": ("rig motion out", "images manifest profile copy_images"),
    "explain": ("rig motion", "images manifest"),
    "validate": ("candidate", "atlas profile"),
    "diff": ("candidate reference", ""),
    "preview": ("candidate out", "atlas animation player"),
    "ballot": ("candidates out", "animation player"),
    "record_vote": ("vote", "ballot ledger again"),
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_rigcs_arguments(name):
    signature = inspect.signature(getattr(rigc, name))
    positional, keywords = (names.split() for names in SIGNATURES[name])
    bound = signature.bind(*positional, **{key: key for key in keywords})
    assert bound.arguments == {key: key for key in positional + keywords}


def test_the_errors():
    assert issubclass(rigc.UsageError, rigc.RigcError)
    assert issubclass(rigc.ValidationError, rigc.RigcError)
    assert issubclass(ConvergenceError, Exception) and inspect.isclass(rigc.Report)


def test_solve_bbw():
    vertices = np.array([[x, y] for x in range(3) for y in range(2)], float)
    triangles = np.array([[0, 2, 3], [0, 3, 1], [2, 4, 5], [2, 5, 3]])
    pinned, values = np.array([0, 1, 4, 5]), np.repeat(np.eye(2), 2, axis=0)
    solution = solve_bbw(vertices, triangles, pinned, values)
    assert solution.raw[pinned] == pytest.approx(values) and solution.residual <= 1e-8
    assert solution.weights[[2, 3]].mean(axis=0) == pytest.approx([0.5, 0.5])
    with pytest.raises(ValueError, match=r"\w"):
        solve_bbw(vertices, triangles + 9, pinned, values)


def test_init_takes_its_flags_and_writes_what_they_say(tmp_path, monkeypatch):
    flags = ["--source", str(V1 / "pictures/person.png"), "--body", "biped", "--box", *"1234"]
    monkeypatch.setattr("sys.argv", ["foundrig", "init", str(tmp_path), *flags])
    assert not entry_points(group="console_scripts")["foundrig"].load()()
    settings = yaml.safe_load((tmp_path / "pipeline.yaml").read_bytes())
    (subject,) = settings["subjects"].values()
    assert (subject["source"], subject["body"]) == ("archive/person.png", "biped")
    assert subject["mask"]["sam"]["prompts"][0]["box"] == [1, 2, 3, 4]
