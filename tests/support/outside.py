"""Things outside the repository. A test that needs one skips where it is missing, and fails instead in CI."""

import importlib
import os
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
CORPUS = SHARED / "corpus"


def require(present, what):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def corpus(name):
    """The path of a corpus file."""
    require(CORPUS.is_dir(), "the corpus in ../shared")
    return CORPUS / name


def corpus_names(*patterns):
    """Names to parametrize over. With no corpus there is one, so that the test reports what it lacks."""
    names = sorted(path.relative_to(CORPUS).as_posix() for pattern in patterns for path in CORPUS.glob(pattern))
    return names or ["missing"]


def judge_module(name):
    """`readers`, `judge` or `matrix`, which share no code with Supple."""
    folder = SHARED / "judge"
    require(folder.is_dir(), "the judge in ../shared")
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    return importlib.import_module(name)


def program(name):
    """The path of an installed program."""
    path = shutil.which(name)
    require(path, name)
    return path
