"""Every parser, given damaged files. They run in a process of their own, whose time and memory are capped."""

import json
import os
import subprocess
import sys

from support.outside import ROOT, corpus


def test_damaged_files_are_read_or_refused_and_nothing_else(tmp_path):
    corpus("")
    command = [sys.executable, str(ROOT / "tests" / "fuzz.py"), "seeded", str(tmp_path), "--count", "120"]
    run = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    assert run.returncode == 0, run.stderr[-4000:]
    for name, outcomes in json.loads(run.stdout).items():
        assert outcomes["read"] > 0, name
        assert outcomes["refused"] > 0 or name in ("a.mtl", "a.skin"), name  # damaged materials cost only a warning
