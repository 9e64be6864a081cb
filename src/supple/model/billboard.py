"""A clip as flat pictures, taken from several sides."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError
from supple.maths.arrays import Floats, Ints, checked, finite, positive
from supple.model.fields import set_fields


@dataclass(frozen=True, eq=False, repr=False)
class Billboard:
    """An atlas with a cell for each direction and frame, which stands in for a figure.

    Attributes:
        image: (height, width, 4) uint8 sRGB, with alpha that is not premultiplied.
        cells: (direction, frame, 4) left, top, width and height in pixels. The first direction is from the front, and
            the others go evenly round by way of the figure's left.
        duration: seconds that the frames take, in even shares.
        pivot: the point of a cell that stands on the ground, as shares of its width and height from its top left.
        pixel_size: metres that a pixel covers.
        loop: whether time wraps round; otherwise the ends hold.
    """

    image: Ints
    cells: Ints
    _: KW_ONLY
    duration: float = 1.0
    pivot: tuple[float, float] = (0.5, 1.0)
    pixel_size: float = 0.01
    loop: bool = True

    def __post_init__(self) -> None:
        image = checked("a billboard's image", self.image, (None, None, 4), np.uint8)
        cells = checked("a billboard's cells", self.cells, (None, None, 4), np.int32)
        corners, sizes = cells[..., :2].astype(np.int64), cells[..., 2:]
        if not cells.size or corners.min() < 0 or sizes.min() < 1 or (corners + sizes > image.shape[1::-1]).any():
            height, width = image.shape[:2]
            raise InvalidValueError(f"a billboard needs one cell or more, all within its {width}x{height} image")
        set_fields(
            self,
            image=image,
            cells=cells,
            duration=positive("duration", self.duration),
            pivot=tuple(checked("pivot", self.pivot, (2,), np.float64).tolist()),
            pixel_size=positive("pixel_size", self.pixel_size),
        )

    def __repr__(self) -> str:
        return f"<Billboard: {self.cells.shape[0]} directions, {self.cells.shape[1]} frames, {self.duration:.3f} s>"

    def cell(self, angle: ArrayLike, time: ArrayLike) -> Ints:
        """(..., 4): the cell to show at `time` (...) in seconds, to a viewer at `angle` (...).

        The angle is in radians from the figure's front toward its left, which is anticlockwise from above.
        """
        directions, frames = self.cells.shape[:2]
        turns: Floats = finite("angle", angle, np.float64) / (2 * np.pi) % 1
        frame = np.floor(finite("time", time, np.float64) / self.duration * frames + 1e-6)
        frame = frame % frames if self.loop else np.clip(frame, 0, frames - 1)
        cells: Ints = self.cells[np.round(turns * directions).astype(int) % directions, frame.astype(int)]
        return cells
