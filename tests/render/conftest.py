import functools

import pytest

import supple
from supple.render import Renderer
from support.cli import invoke
from support.gl import require_opengl


@pytest.fixture(scope="session")
def opengl():
    require_opengl()


@pytest.fixture(scope="session")
def studio(opengl):
    with Renderer((160, 160)) as renderer:
        yield renderer


@pytest.fixture(scope="session")
def cutout(opengl):
    with Renderer((160, 160), transparent=True) as renderer:
        yield renderer


@pytest.fixture(scope="session")
def walker():
    return supple.load("walk")


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """`supple render` with these arguments, run in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return functools.partial(invoke, capsys, "render")
