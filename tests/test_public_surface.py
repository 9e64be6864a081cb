"""What is exported is a promise, so it changes only with the page that lists it."""

import importlib
import pkgutil
import re
import subprocess
import sys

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


def test_the_main_job_imports_no_package_that_it_does_not_need(tmp_path):
    program = "import sys; from supple.cli.app import run; run(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", program, "animate", "mannequin", "walk", "-o", tmp_path / "out.glb"]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert "supple.motion.retargeting" in loaded
    assert not loaded & {"supple.graph", "supple.scene", "supple.render", "supple.ik.iterative", "supple.motion.points"}
