"""What a caller asks to have rendered, checked before any work is done."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from supple.errors import InvalidValueError, file_error, require_extra, unknown_name, warn
from supple.formats.files import check_writable
from supple.formats.table import PICTURES
from supple.maths.arrays import Floats, checked
from supple.render.framing import VIEWS
from supple.render.outputs import gif, webp
from supple.render.outputs.png import sheet_grid
from supple.render.overlays import OVERLAYS
from supple.render.renderer import checked_size

MAX_FRAMES = 1_000_000
MIN_FPS, MAX_FPS = 0.1, 240
MAX_CELLS, MAX_DIRECTIONS, MAX_MOMENTS = 400, 64, 64

_MOMENTS = 8
_SIZES = {"sheet": (320, 400), "sprites": (128, 128), ".gif": (640, 360), ".webp": (640, 360)}
_FASTEST = {".gif": gif.MAX_FPS, ".webp": webp.MAX_FPS}


@dataclass(frozen=True, kw_only=True)
class Order:
    """The options of `render`, with their defaults filled in.

    Attributes:
        kind: "sheet", "sprites", or else the output's suffix.
        count: the cells of a sheet, or the directions of sprites.
        moments: sub-frames in each frame.
    """

    output: Path
    kind: str
    count: int
    time: float
    view: str
    size: tuple[int, int]
    fps: float
    overlays: tuple[str, ...]
    moments: int

    @staticmethod
    def of(
        output: Path,
        *,
        time: float | None = None,
        view: str = "three-quarter",
        size: tuple[int, int] | None = None,
        fps: float | None = None,
        sheet: int | None = None,
        sprites: int | None = None,
        overlays: Sequence[str] = (),
        motion_blur: bool | int = False,
    ) -> Order:
        """Refuses whatever can be seen to be wrong without the character."""
        kind = _kind(output, time, sheet, sprites)
        overlays = [overlays] if isinstance(overlays, str) else overlays
        if view not in VIEWS:
            raise unknown_name("view", view, VIEWS)
        if unknown := [name for name in overlays if name not in OVERLAYS]:
            raise unknown_name("overlay", unknown[0], OVERLAYS)
        count, size = 1, _size(kind, size)
        if sheet is not None:
            sheet_grid(count := _count("sheet", sheet, MAX_CELLS), size)
        if sprites is not None:
            count = _count("sprites", sprites, MAX_DIRECTIONS)
            check_writable(output.with_suffix(".json"))
        check_writable(output)
        for package in ["moderngl"] + ["av"] * (kind == ".mp4"):
            require_extra(package, "render", "rendering")
        return Order(
            output=output,
            kind=kind,
            count=count,
            time=float(checked("time", time or 0, (), np.float64)),
            view=view,
            size=size,
            fps=_fps(kind, fps),
            overlays=tuple(name for name in OVERLAYS if name in overlays),
            moments=_MOMENTS if motion_blur is True else _count("motion_blur", motion_blur or 1, MAX_MOMENTS),
        )

    def frames(self, duration: float) -> tuple[int, float]:
        """How many frames a clip of `duration` takes, and the seconds from each to the next.

        The clip's last moment is left out, since it is a cycle's first. What loops has its rate bent to fit the clip.
        """
        if duration * self.fps > MAX_FRAMES:
            raise InvalidValueError(
                f"{duration:g} s at {self.fps:g} frames a second is over the limit of {MAX_FRAMES:,} frames"
            )
        count = max(1, round(duration * self.fps))
        if self.kind == ".mp4" or count == 1:
            return count, 1 / self.fps
        count = max(1, min(count, math.floor(duration * _FASTEST.get(self.kind, 2 * MAX_FPS) + 1e-6)))
        return count, duration / count

    def instant(self, duration: float, of: str = "clip") -> Floats:
        """(1,): the time of a single picture, refused unless it is in the clip, as rounded in print."""
        if not 0 <= self.time <= duration + 0.005:
            raise InvalidValueError(
                f"the time {self.time:g} s is outside the {of}, which runs from 0 to {duration:.2f} s"
            )
        return np.array([min(self.time, duration)])


def _kind(output: Path, time: float | None, sheet: int | None, sprites: int | None) -> str:
    suffix = output.suffix.lower()
    if suffix not in PICTURES:
        what = f"{suffix} files" if suffix else "a file with no suffix"
        raise file_error(output, f"cannot render to {what}; use one of {', '.join(PICTURES)}")
    given = [name for name, value in (("time", time), ("sheet", sheet), ("sprites", sprites)) if value is not None]
    if len(given) > 1:
        raise InvalidValueError(f"--{given[0]} and --{given[1]} do not go together; choose one")
    if given and suffix != ".png":
        raise file_error(output, f"--{given[0]} makes a picture; write it to a .png")
    return given[0] if given and time is None else suffix


def _count(what: str, value: int, limit: int) -> int:
    if not isinstance(value, int | np.integer) or not 1 <= value <= limit:
        raise InvalidValueError(f"{what} must be a whole number from 1 to the limit of {limit}, not {value!r}")
    return int(value)


def _size(kind: str, size: tuple[int, int] | None) -> tuple[int, int]:
    width, height = checked_size(_SIZES.get(kind, (960, 540)) if size is None else size)
    if kind == ".mp4" and (width % 2 or height % 2):
        width, height = width + width % 2, height + height % 2
        warn(f"the video is {width}x{height}: browsers play H.264 only with even sides")
    return width, height


def _fps(kind: str, fps: float | None) -> float:
    rate = float(checked("fps", (12 if kind == "sprites" else 30) if fps is None else fps, (), np.float64))
    if not MIN_FPS <= rate <= MAX_FPS:
        raise InvalidValueError(f"{rate:g} frames a second is outside the limits of {MIN_FPS} to {MAX_FPS}")
    if rate > (fastest := _FASTEST.get(kind, MAX_FPS)):
        warn(f"the animation has {fastest} frames a second: browsers would slow down a faster {kind}")
    return min(rate, fastest)
