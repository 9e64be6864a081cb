"""Khronos's validator and three.js, which run in node. Starting it is slow, so give it many files at once."""

import json
import subprocess
from typing import NamedTuple

import numpy as np

from support import outside

FOLDER = outside.ROOT / "tests" / "node"


class Played(NamedTuple):
    positions: np.ndarray  # (time, node, 3) in model space, in the order of the file's nodes
    bones: list  # whether three.js takes each node for a bone


def validate(paths):
    """The errors in each file, as a list of lists of "CODE pointer: message". A valid file's list is empty."""
    reports = _run("validate.js", [str(path) for path in paths])
    return [[f"{e['code']} {e.get('pointer', '')}: {e['message']}" for e in errors] for errors in reports]


def three_play(jobs):
    """A `Played` for each (path, clip, times). A clip is a name or an index, and -1 is the last."""
    jobs = [{"path": str(path), "clip": clip, "times": np.ravel(times).tolist()} for path, clip, times in jobs]
    return [Played(np.array(result["positions"], float), result["bones"]) for result in _run("play.js", jobs)]


def three_positions(path, clip, times):
    """(time, node, 3), in the order of the file's nodes, which is the skeleton's if the file lists parents first."""
    return three_play([(path, clip, times)])[0].positions


def three_vertices(jobs):
    """(time, vertex, 3) in model space for each (path, clip, times), with the meshes in the order of the node tree."""
    jobs = [{"path": str(path), "clip": clip, "times": list(times), "vertices": True} for path, clip, times in jobs]
    return [np.array(result["positions"], float) for result in _run("play.js", jobs)]


def codecs(jobs):
    """What other programs' encoders and decoders make of each (name, arguments...) in codecs.js. Bytes stay bytes."""
    request = [[name, *({"bytes": a.hex()} if isinstance(a, bytes) else a for a in rest)] for name, *rest in jobs]
    return [None if answer is None else bytes.fromhex(answer) for answer in _run("codecs.js", request)]


def _run(script, request):
    program = outside.program("node")
    wanted = json.loads((FOLDER / "package.json").read_text())["dependencies"]
    installed = all((FOLDER / "node_modules" / name).is_dir() for name in wanted)
    outside.require(installed, "`npm install` in tests/node")
    done = subprocess.run([program, FOLDER / script], input=json.dumps(request), capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
