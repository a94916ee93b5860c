"""A user's own tasks, configuration and variables, beside the steps."""

import json
import shutil

import pytest

from tests.stages.graph.toys import toy_settings

SKELETON = "build/dog/spine/skeleton.json"
COPY = """
import shutil
from pathlib import Path

def copy(source, target):
    Path(target).parent.mkdir(exist_ok=True)
    shutil.copyfile(source, target)

def copying(source, target, **more):
    actions = [(copy, [source, target])]
    return {"actions": actions, "file_dep": [source], "targets": [target], "clean": True} | more
"""
SHIP = f"""{COPY}
def task_ship():
    return copying("{SKELETON}", "shipped.json")
"""


def ran(result):
    return [line[3:] for line in result.output.splitlines() if line.startswith(".  ")]


def test_a_task_builds_the_files_that_it_reads_and_then_stays_up_to_date(unbuilt):
    unbuilt.define(SHIP)
    first = unbuilt.doit("ship")
    assert "spine:dog" in first.built and not {"spine:cat", "clips:dog"} & first.built
    assert unbuilt.read("shipped.json") == unbuilt.read(SKELETON)
    again = unbuilt.doit("shipped.json")
    assert "-- ship" in again.output and not again.built

    for options in (["spine", "ship"], ["-P", "thread", "ship"]):
        before = unbuilt.read("shipped.json")
        unbuilt.write("archive/dog_masks/0.png", str(options))
        assert ran(unbuilt.doit("-n", "2", *options)) == ["ship"]
        assert before != unbuilt.read("shipped.json") == unbuilt.read(SKELETON)


def test_doit_s_other_commands_work_on_a_task(built):
    built.define(SHIP)
    assert built.doit("info", "ship", check=False).code == 1
    built.doit("ship")
    assert "up-to-date" in built.doit("info", "ship").output
    assert "U ship" in built.doit("list", "--status").output
    assert built.doit("forget", "ship").output == "forgetting ship\n"
    assert ran(built.doit("ship")) == ["ship"]
    before = built.outputs()
    built.doit("clean", "ship")
    assert not (built.root / "shipped.json").exists() and built.outputs() == before
    built.doit("ignore", "ship")
    assert "!! ship" in built.doit("ship").output
    assert "for tasks of your own" in built.refused("ignore", "spine")


def test_every_kind_of_dependency_reaches_the_steps(unbuilt):
    unbuilt.define(f"""{COPY}
from doit import create_after
from doit.task import result_dep

def task_named():
    return copying("build/cat/f000/mask.png", "a", file_dep=[], task_dep=["mask:cat"])
def task_pattern():
    return copying("build/dog/f001/mask.png", "b", file_dep=[], task_dep=["mask:*:f001"])
def task_absolute():
    return copying(Path("proof/heat_cat_f000.png").absolute(), "c")
def task_find():
    return {{"actions": [lambda: {{"file_dep": ["./build/dog/f002/mask.png"]}}]}}
def task_calculated():
    return copying("build/dog/f002/mask.png", "d", file_dep=[], calc_dep=["find"])
@create_after(executed="decode:dog")
def task_late():
    for path in sorted(Path("build/dog").glob("*/frame.png")):
        name = path.parent.name
        yield copying(path.with_name("mesh.npz"), name, name=name, task_dep=["spine:cat"])
def task_result():
    return {{"actions": [lambda: None], "uptodate": [result_dep("clips:cat")]}}
def task_misspelt():
    return {{"actions": None, "task_dep": ["spien"]}}
""")
    assert unbuilt.doit("mask:dog:f000").built == {"probe:dog", "probe:cat", "mask:dog:f000"}
    names = ["named", "pattern", "absolute", "calculated", "late", "result"]
    first = unbuilt.doit(*names)
    assert {"late:f002", "result"} <= {*ran(first)} and "spine:cat" in first.built
    assert first.output.count(" refused.") == 1
    assert ran(unbuilt.doit("absolute", "result")) == []
    unbuilt.write("archive/cat_masks/0.png", "another")
    assert ran(unbuilt.doit("absolute", "result")) == ["absolute", "result"]
    assert 'Did you mean "spine"?' in unbuilt.refused("misspelt")


MAKERS = f"""{COPY}
def task_fetch():
    for frame in range(3):
        yield copying(f"camera/{{frame}}.png", f"archive/dog/{{frame}}.png", name=str(frame))
def task_segment():
    for frame in range(3):
        picture = f"build/dog/f00{{frame}}/frame.png"
        yield copying(picture, f"archive/dog_masks/{{frame}}.png", name=str(frame))
def task_cast():
    return copying("cast.txt", "archive/score.yaml")
"""


@pytest.mark.parametrize("options", [[], ["-n", "2"]])
def test_tasks_that_make_a_source_masks_and_a_score_run_first(unbuilt, original, options):
    (unbuilt.root / "archive/dog").rename(unbuilt.root / "camera")
    (unbuilt.root / "archive/score.yaml").rename(unbuilt.root / "cast.txt")
    shutil.rmtree(unbuilt.root / "archive/dog_masks")
    unbuilt.define(MAKERS)
    assert ran(unbuilt.doit(*options, "spine:cat")) == []
    first = unbuilt.doit(*options)
    assert len(ran(first)) == 7 and "film" in first.built and "Warning" not in first.output
    again = unbuilt.doit(*options)
    assert not ran(again) and not again.built

    unbuilt.write("camera/1.png", "another")
    result = unbuilt.doit(*options, "mask:dog:f001")
    assert ran(result) == ["fetch:1", "segment:1"] and "mask:dog:f001" in result.built
    assert unbuilt.read("archive/dog_masks/1.png") == unbuilt.read("build/dog/f001/frame.png")


def test_a_task_that_always_runs_does_so_once(built):
    mask = {"files": "archive/dog_masks", "replace": {1: "archive/painted.png"}}
    built.configure(toy_settings(mask=mask))
    built.define(f"""{COPY}
def task_paint():
    return copying("dodo.py", "archive/painted.png", file_dep=[])
""")
    result = built.doit("spine", "paint", "film")
    assert ran(result) == ["paint"] and {"mask:dog:f001", "film"} <= result.built
    assert ran(built.doit("-a", "mask", "paint")) == ["paint"]


def test_a_failure_on_either_side_stops_what_needs_it(built):
    built.define(f"""{SHIP}
def task_paint():
    return {{"actions": [lambda: False], "targets": ["archive/cat_masks/0.png"]}}
""")
    built.write("archive/cat_masks/0.png", "half written")
    built.write("archive/dog_masks/0.png", "fail")
    shipping = built.doit("ship", check=False)
    assert shipping.code == 1 and "this mask fails" in shipping.output and not ran(shipping)
    built.write("archive/dog_masks/0.png", "another")
    stopped = built.doit("spine", check=False)
    assert stopped.code == 1 and not stopped.built
    going_on = built.doit("-c", "spine", "ship", check=False)
    assert going_on.code == 1 and ran(going_on) == ["paint", "ship"]
    assert "spine:dog" in going_on.built and "mask:cat:f000" not in going_on.built


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        (SKELETON, "archive/dog_masks/0.png", "the tasks form a cycle"),
        ("dodo.py", "build/dog/f000/mask.png", '"paint" and mask:dog:f000 both write'),
    ],
)
def test_a_task_that_cannot_be_ordered_is_refused(built, source, target, message):
    built.define(f"{COPY}\ndef task_paint():\n    return copying({source!r}, {target!r})")
    assert message in built.refused()


def test_a_task_that_needs_no_step_takes_arguments_and_needs_no_project(unbuilt):
    (unbuilt.root / "pipeline.yaml").unlink()
    unbuilt.define("""
        from doit import get_var
        def task_spine():
            def say(loud, rest):
                print(get_var("name"), loud, rest)
            loud = {"name": "loud", "long": "loud", "type": bool, "default": False}
            return {"actions": [say], "params": [loud], "pos_arg": "rest"}
    """)
    assert "rex True ['mask']" in unbuilt.doit("name=rex", "spine", "--loud", "mask").output


def test_a_misspelt_name_stops_the_tasks_before_it(built):
    built.define(SHIP)
    assert 'Did you mean "ship"?' in built.refused("ship", "shipp")
    assert not (built.root / "shipped.json").exists()


def test_doit_config_is_obeyed_wherever_it_stands(unbuilt):
    config = {"default_tasks": ["mask:cat", "ship"], "dep_file": "mine.json", "backend": "json"}
    unbuilt.write("dodo.py", f"{unbuilt.read('dodo.py')}{SHIP}\nDOIT_CONFIG = {config}")
    result = unbuilt.doit("quality=high")
    assert ran(result) == ["ship"] and "mask:cat:f000" in result.built
    assert "film" not in result.built and list(json.loads(unbuilt.read("mine.json"))) == ["ship"]


def test_doit_cfg_is_obeyed(built):
    built.define(SHIP)
    built.write("doit.cfg", "[GLOBAL]\nreporter = json\n[run]\ncontinue = true\nnum_process = 2")
    built.write("archive/cat_masks/0.png", "fail")
    built.write("archive/dog_masks/0.png", "another")
    report = json.loads(built.doit("mask:cat", "ship", check=False).output)
    results = {task["name"]: task["result"] for task in report["tasks"]}
    assert results["mask:cat:f000"] == "fail"
    assert results["spine:dog"] == results["ship"] == "success"
