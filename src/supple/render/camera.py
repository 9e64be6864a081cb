"""Where a picture is taken from."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError
from supple.maths import vector
from supple.maths.arrays import Floats, checked, finite
from supple.model.fields import set_fields

FOV = math.radians(28)


@dataclass(frozen=True, eq=False, init=False)
class Camera:
    """A camera at `eye` that looks at `target`, both (3,) in the world, in metres.

    Attributes:
        fov: the vertical field of view in radians.
        up: (3,) the direction that is up in the picture. Looking along it, -Z is.
        orthographic: without perspective, everything is as large as it would be at the target.
    """

    eye: Floats
    target: Floats
    fov: float
    up: Floats
    orthographic: bool

    def __init__(
        self,
        eye: ArrayLike,
        target: ArrayLike,
        *,
        fov: float = FOV,
        up: ArrayLike = (0, 1, 0),
        orthographic: bool = False,
    ) -> None:
        for name, value in (("eye", eye), ("target", target), ("up", up)):
            set_fields(self, **{name: checked(name, value, (3,), np.float64)})
        set_fields(self, fov=float(checked("fov", fov, (), np.float64)), orthographic=orthographic)
        if not 0 < self.fov < math.pi:
            raise InvalidValueError(f"fov is in radians, between 0 and pi; not {self.fov:g}")
        if not self.distance:
            raise InvalidValueError("a camera's eye and target must be apart")

    @cached_property
    def distance(self) -> float:
        """From the eye to the target."""
        return float(vector.length(self.eye - self.target))

    @property
    def span(self) -> float:
        """The height that the picture takes in at the target."""
        return 2 * self.distance * math.tan(self.fov / 2)

    @cached_property
    def axes(self) -> Floats:
        """(3, 3): the picture's right and up, and the way back to the eye, as rows."""
        back = (self.eye - self.target) / self.distance
        rights = (vector.cross(up, back) for up in (vector.normalize(self.up), -vector.FORWARD, vector.UP))
        right = vector.normalize(next(right for right in rights if vector.length(right) > 1e-6))
        return np.stack([right, vector.cross(back, right), back])

    def project(self, points: ArrayLike, size: tuple[int, int]) -> Floats:
        """(..., 2): where world `points` (..., 3) fall in a picture of `size`, in pixels from its top left corner."""
        seen = (finite("points", points, np.float64) - self.target) @ self.axes.T
        shrink = 1.0 if self.orthographic else self.distance / (self.distance - seen[..., 2:])
        pixels: Floats = np.divide(size, 2) + seen[..., :2] * shrink * (1, -1) * size[1] / self.span
        return pixels


def clip_matrix(camera: Camera, aspect: float, near: float, far: float) -> Floats:
    """(4, 4) from offsets from the target to OpenGL's clip space, with Y down so that rows are read top first."""
    view, lens = np.eye(4), np.zeros((4, 4))
    view[:3, :3], view[2, 3] = camera.axes, -camera.distance
    zoom = 2 / camera.span * (1 if camera.orthographic else camera.distance)
    lens[0, 0], lens[1, 1] = zoom / aspect, -zoom
    if camera.orthographic:
        lens[2, 2:], lens[3, 3] = np.array([2, far + near]) / (near - far), 1
    else:
        lens[2, 2:], lens[3, 2] = np.array([far + near, 2 * far * near]) / (near - far), -1
    return lens @ view


def bearing(azimuth: float, elevation: float = 0.0) -> Floats:
    """(3,): the unit vector `azimuth` radians from +Z toward +X, and `elevation` above the ground."""
    level = math.cos(elevation)
    return np.array([math.sin(azimuth) * level, math.sin(elevation), math.cos(azimuth) * level])
