"""Runs of frames that become clips, and finding them from the frames' names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from supple.model.fields import unique_names

_NUMBERED = re.compile(r"(.*?)[\s_.-]*([0-9]*)", re.DOTALL)
_CYCLE = re.compile(r"(stand|stnd|idle|walk|run|swim|fly)[0-9]*$", re.IGNORECASE)


@dataclass(frozen=True)
class Run:
    """A clip to be.

    Attributes:
        frames: for each part that it moves, by number, that part's frame at each key. A cycle ends with its first.
    """

    name: str
    frames: dict[int, list[int]]
    fps: float


def named_runs(frame_names: Sequence[str], fps: float, fallback: str) -> list[Run]:
    """A run for each stretch of names like run1, run2. The files do not say what loops, so the name must."""
    runs: list[tuple[str, list[int]]] = []
    last_stem, last_number = None, 0
    for frame, name in enumerate(frame_names):
        stem, digits = match.groups() if (match := _NUMBERED.fullmatch(name)) else (name, "")
        number = int(digits or 0)
        is_variant = number > 100 and number % 100 == 1  # pain201 begins the second pain
        if stem != last_stem or number < last_number or (is_variant and number > last_number + 1):
            runs.append((f"{stem}{number // 100}" if is_variant else stem or fallback, []))
        runs[-1][1].append(frame)
        last_stem, last_number = stem, number
    return distinct(
        [Run(name, {0: frames + frames[:1] if _CYCLE.search(name) else frames}, fps) for name, frames in runs]
    )


def distinct(runs: Sequence[Run]) -> list[Run]:
    """With a number added to each name that is repeated."""
    names = unique_names([run.name for run in runs], "clip")
    return [replace(run, name=name) for run, name in zip(runs, names, strict=True)]
