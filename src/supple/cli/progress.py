"""Progress on standard error: on a terminal, a bar that vanishes at the end; in a log, plain lines."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def counting(title: str, line: str, *, every: float, last: bool = False) -> Iterator[Callable[[int, int], None]]:
    """What to tell how many are `done` of a `total`. A log gets `line` `every` so many seconds, and for the `last`."""
    if sys.stderr.isatty():
        with _bar(title, counted=True) as update:
            yield lambda done, total: update(completed=done, total=total)
        return
    due = time.monotonic() + every

    def report(done: int, total: int) -> None:
        nonlocal due
        if (last and done == total) or time.monotonic() >= due:
            due = time.monotonic() + every
            _log(line.format(done=done, total=total))

    yield report


@contextlib.contextmanager
def stages(*, quiet_for: float = 1.0) -> Iterator[Callable[[str], None]]:
    """What to tell the name of each stage as it begins. A log gets those that begin after `quiet_for` seconds."""
    if sys.stderr.isatty():
        with _bar("reading", counted=False) as update:
            yield lambda stage: update(description=stage)
        return
    due = time.monotonic() + quiet_for
    yield lambda stage: _log(stage) if time.monotonic() >= due else None


@contextlib.contextmanager
def _bar(title: str, counted: bool) -> Iterator[Callable[..., None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    timed = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn()) if counted else timed
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None)
        yield lambda **changes: bar.update(task, **changes)


def _log(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
