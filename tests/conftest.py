"""How the suite runs, and fixtures for what a user's machine may lack.

Those skip there, and fail when CI=true.
"""

import gc
import importlib.util
import os
import shutil
from pathlib import Path

import pytest
from foundrig.graph.workers import ONE_THREAD
from hypothesis import settings

from tests import sharing
from tests.fork_server import ForkServer, real_actions
from tests.projects import Project

ROOT = Path(__file__).parent.parent
IS_WORKER = "PYTEST_XDIST_WORKER" in os.environ

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")

if IS_WORKER:
    os.environ.update(ONE_THREAD)  # the workers fill the cores, and spare threads only spin


def pytest_collection_finish():
    gc.freeze()  # or every full collection searches all that was imported
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def shared_work(tmp_path_factory):
    Project.server = ForkServer(real_actions())
    own = tmp_path_factory.getbasetemp()
    sharing.STORE = (own.parent if IS_WORKER else own) / "shared work"
    sharing.STORE.mkdir(exist_ok=True)


def require(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def data():
    if os.environ.get("FOUNDRIG_DATA") == "none":  # a CI that has no copy of it
        pytest.skip("needs the test data, and FOUNDRIG_DATA is none")
    folder = Path(os.environ.get("FOUNDRIG_DATA", ROOT.parent / "shared" / "data"))
    require(folder.is_dir(), "needs the test data: set FOUNDRIG_DATA to its folder")
    return folder.resolve()


@pytest.fixture(scope="session")
def spine_packages():
    """The folder of the official spine-core and spine-player packages."""
    folder = ROOT / "tests" / "oracle" / "node_modules" / "@esotericsoftware"
    require(shutil.which("node") and folder.is_dir(), "needs Node, and `npm ci` in tests/oracle")
    return folder


@pytest.fixture(scope="session")
def browser():
    """Headless Chromium with software WebGL, driven by Playwright."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    require(path, "needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture(scope="session")
def sam():
    require(importlib.util.find_spec("transformers"), 'needs SAM: pip install ".[sam]"')


@pytest.fixture(scope="session")
def dask():
    require(importlib.util.find_spec("distributed"), 'needs Dask: pip install ".[cluster]"')


@pytest.fixture(scope="session")
def backbone():
    """The file of DINOv2's weights."""
    from foundrig.landmarks.source import fetch_backbone

    path = fetch_backbone()
    require(path, "needs facebook/dinov2-small: connect to the network once")
    return path
