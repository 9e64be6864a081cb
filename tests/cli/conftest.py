import functools

import pytest

from support.cli import invoke


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """`supple` with these arguments, run in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return functools.partial(invoke, capsys)
