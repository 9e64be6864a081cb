"""What is exported is a promise, so it changes only with the page that lists it."""

import importlib
import pkgutil
import re

import pytest

import supple
from support.outside import ROOT

PACKAGES = ["supple", "supple.maths.quaternion"] + [
    f"supple.{found.name}" for found in pkgutil.iter_modules(supple.__path__) if found.ispkg and found.name != "cli"
]


def documented(package):
    """The names in the first column of the table under the package's heading."""
    sections = re.split(r"(?m)^## `(.*)`\n", (ROOT / "docs/api.md").read_text())
    table = dict(zip(sections[1::2], sections[2::2], strict=True)).get(package, "")
    return {name for cell in re.findall(r"(?m)^\| (`.*?) \|", table) for name in re.findall(r"`(\w+)", cell)}


@pytest.mark.parametrize("package", PACKAGES)
def test_the_exports_are_those_on_the_api_page(package):
    module = importlib.import_module(package)
    assert set(module.__all__) == documented(package)
    assert all(getattr(module, name).__doc__ for name in module.__all__)
