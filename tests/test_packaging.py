"""What can be checked without building. `.ci/run wheel oldest` builds and installs."""

import tomllib
from pathlib import Path

import pytest

import qsim
import qsim_core


def test_the_core_is_a_namespace_package():
    # With an __init__.py, the source folder would hide the installed, compiled modules.
    assert qsim_core.__spec__.origin is None


@pytest.mark.parametrize("package", [qsim, qsim_core])
def test_the_package_tells_type_checkers_that_it_is_typed(package):
    assert any(Path(folder, "py.typed").is_file() for folder in package.__path__)


def test_ci_tries_the_lowest_of_what_the_build_really_requires():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    assert project["dependency-groups"]["build"] == project["build-system"]["requires"]
