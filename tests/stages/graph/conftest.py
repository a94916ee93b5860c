import pytest

from tests.stages.graph.toys import Toy, make_package


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    return make_package(tmp_path_factory.mktemp("package"))


@pytest.fixture(scope="session")
def original(tmp_path_factory, package):
    """Built once, and never changed: copy it."""
    project = Toy(tmp_path_factory.mktemp("toy"), package).fill()
    project.steps = project.doit().built
    return project


@pytest.fixture
def built(original, tmp_path):
    return original.copy(tmp_path / "moved here")


@pytest.fixture
def unbuilt(tmp_path, package):
    return Toy(tmp_path / "toy", package).fill()
