"""The import rules of docs/architecture.md."""

import ast
import importlib.util
import re
from collections import Counter
from pathlib import Path

import pytest
from foundrig.bodies import BUILT_IN
from foundrig.model.plan import TRUNK_LAYER
from foundrig.settings.plans import read_plan

ROOT = Path(__file__).parent.parent
NUMERICS = {"av", "cv2", "numba", "numpy", "PIL", "PythonCDT", "scipy", "skimage", "torch"}
BUILD_TOOLS = {"dask", "distributed", "doit", "multiprocessing"}
ORACLES = {"hypothesis", "igl", "playwright", "pytest", "tests"}


def imports_of(path, module):
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


def modules(folder, package):
    for path in sorted((ROOT / folder).rglob("*.py")):
        parts = path.relative_to(ROOT / folder).with_suffix("").parts
        module = ".".join([package, *parts]).removesuffix(".__init__")
        yield module, set(imports_of(path, module))


STAGES = dict(modules("stages", "foundrig"))
RIGC = dict(modules("rigc", "rigc"))


def offenders(candidates, forbidden):
    assert candidates
    return [
        f"{module} imports {name}"
        for module, names in candidates.items()
        for name in sorted(names)
        if any(f"{name}.".startswith(f"{prefix}.") for prefix in forbidden)
    ]


def stages_where(test):
    return {module: names for module, names in STAGES.items() if test(module)}


def test_rigc_stands_alone():
    assert not offenders(RIGC, {"foundrig", "stages", "doit"})


def test_only_the_graph_knows_doit_workers_and_dask():
    others = stages_where(lambda module: not module.startswith("foundrig.graph"))
    assert not offenders(others, BUILD_TOOLS)
    drivers = ("foundrig.graph", "foundrig.studio")
    assert not offenders(stages_where(lambda m: not m.startswith(drivers)), {"foundrig.graph"})


def test_algorithms_know_nothing_of_the_build():
    declarations = "".join(p.read_text("utf-8") for p in ROOT.glob("stages/steps/*.py"))

    def is_algorithm(module):
        is_action = f'"{module.removeprefix("foundrig.")}:' in declarations
        return not is_action and any(name.split(".")[0] in NUMERICS for name in STAGES[module])

    assert not offenders(
        stages_where(is_algorithm), {"foundrig.plumbing.step", "foundrig.pipeline.project"}
    )


def test_declarations_and_the_graph_import_no_numerics():
    light = stages_where(lambda m: m.endswith(".settings") or ".steps." in m or ".graph." in m)
    assert not offenders(light, NUMERICS)


def test_only_tracking_imports_torch():
    others = stages_where(lambda module: not module.startswith("foundrig.track"))
    assert not offenders(others | RIGC, {"torch", "transformers"})


@pytest.mark.parametrize(
    "forbidden", [ORACLES, {"fcntl", "grp", "pty", "pwd", "resource", "termios"}, {"stages"}]
)
def test_the_product_imports_no_oracle_and_nothing_posix_only(forbidden):
    assert not offenders(STAGES | RIGC, forbidden)


def folder_order():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    rows = page.partition("## Folders")[2].partition("\n## ")[0].splitlines()
    return re.findall(
        r"`(\w+)(?:/|\.py)`", "".join(row.split("|")[1] for row in rows if "|" in row)
    )


def test_folders_import_only_from_those_above_them_in_the_manual():
    order = folder_order()
    folders = {module: module.split(".")[1] for module in STAGES if module != "foundrig"}
    assert sorted(order) == sorted(set(folders.values()))
    for index, folder in enumerate(order):
        below = {f"foundrig.{each}" for each in order[index + 1 :]}
        assert not offenders(stages_where(lambda m, own=folder: folders.get(m) == own), below)


def trees():
    return {path: ast.parse(path.read_bytes()) for path in (ROOT / "stages").rglob("*.py")}


def test_one_class_name_means_one_thing():
    nodes = (node for tree in trees().values() for node in tree.body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert not [name for name, count in names.items() if count > 1 and name[0] != "_"]


def test_only_the_detectors_compare_the_name_of_a_joint_bone_or_body():
    plans = [read_plan(body) for body in BUILT_IN]
    chains = [chain for plan in plans for chain in plan.chains.values()]
    names = {*BUILT_IN, *(name for chain in chains for name in (chain.name, *chain.joints))}
    names |= {segment.bone for chain in chains for segment in chain.segments}
    names -= {chain.role for chain in chains} | {TRUNK_LAYER}
    found = [
        f"{path.relative_to(ROOT)}:{node.lineno} compares {each.value}"
        for path, tree in trees().items()
        if path.parent.name not in ("bodies", "landmarks")
        for node in ast.walk(tree)
        if isinstance(node, ast.Compare)
        for each in ast.walk(node)
        if isinstance(each, ast.Constant) and each.value in names - {"back"}  # a direction too
    ]
    assert not found
