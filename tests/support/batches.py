"""Small libraries of motions, and what a batch made of them."""

import contextlib
import csv
import time
from concurrent.futures import Future

from supple.batch.work import perform
from support.mocap import BVH


def library(folder, *names):
    """Files of three frames, each of which begins at another place."""
    for i, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(BVH.replace("0.5 90.0", f"{i}.25 90.0"))
    return folder


def contents(folder):
    """Every file's bytes, hidden or not."""
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def outputs(folder):
    return sorted(name for name in contents(folder) if not name.startswith((".supple-batch/", "report.csv")))


def rows(folder):
    with (folder / "report.csv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


class Here:
    """A pool that works in this process, which saves a test the second that a worker takes to start."""

    def width(self):
        return 1

    def submit(self, job):
        future = Future()
        future.set_result(perform(job))
        return future

    def outcome(self, job, future):
        return future.result()


def work_here(monkeypatch):
    monkeypatch.setattr("supple.batch.running.processes", lambda count: contextlib.nullcontext(Here()))
