import shutil

import pytest

from course.workspace import Workspace
from tests.support import tiny_lab


@pytest.fixture(scope="session")
def tiny_released(tmp_path_factory):
    return tiny_lab.create(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def copy_of_tiny(tiny_released, tmp_path_factory):
    def make():
        return Workspace(shutil.copytree(tiny_released.root, tmp_path_factory.mktemp("w") / "w"))

    return make


@pytest.fixture
def tiny(copy_of_tiny):
    """A workspace in which the tiny lab is released."""
    return copy_of_tiny()
