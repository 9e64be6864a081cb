import functools

import pytest

from support.batches import work_here
from support.cli import invoke


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def here(monkeypatch):
    """No worker is started."""
    work_here(monkeypatch)


@pytest.fixture
def cli(capsys):
    return functools.partial(invoke, capsys)
