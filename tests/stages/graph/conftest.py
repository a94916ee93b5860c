import pytest

from tests.kennel import copy_project, make_kennel


@pytest.fixture(scope="session")
def built_kennel(tmp_path_factory):
    """Built once, and never changed: copy it."""
    project = make_kennel(tmp_path_factory.mktemp("kennel"))
    project.steps = project.doit().built
    return project


@pytest.fixture
def built(built_kennel, tmp_path):
    return copy_project(built_kennel, tmp_path / "moved here")


@pytest.fixture
def unbuilt(tmp_path):
    return make_kennel(tmp_path / "kennel")
