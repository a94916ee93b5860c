"""Fixtures over a module's own `built` film."""

import pytest

from tests.kennel import copy_project
from tests.stages.film.scores import film_of


@pytest.fixture
def project(built, tmp_path):
    return copy_project(built, tmp_path / "copy")


@pytest.fixture(scope="module")
def frames(built):
    return film_of(built)
