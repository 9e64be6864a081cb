"""Where characters stand and which way they face, and how that changes along a clip."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError
from supple.maths import quaternion, transform, vector
from supple.maths.arrays import Floats, checked, finite
from supple.model.fields import set_fields, trusted
from supple.model.pose import Pose
from supple.model.posing import oriented, positioned, transformed
from supple.model.track import key_times


@dataclass(frozen=True, eq=False, init=False)
class Placement:
    """A batch of turns about +Y, each followed by a translation. `a @ b` is `b` as seen from `a`, put in the world.

    Attributes:
        translation: (..., 3) float64 metres.
        heading: (...) float64 radians, anticlockwise from above; 0 faces +Z.
    """

    translation: Floats
    heading: Floats

    def __init__(self, translation: ArrayLike = (0, 0, 0), heading: ArrayLike = 0.0) -> None:
        translation, heading = finite("translation", translation, np.float64), finite("heading", heading, np.float64)
        try:
            shape = np.broadcast_shapes(translation.shape, (*heading.shape, 3))
        except ValueError:
            shapes = f"{translation.shape} and {heading.shape}"
            raise InvalidValueError(f"a placement needs shapes (..., 3) and (...), not {shapes}") from None
        set_fields(self, translation=np.broadcast_to(translation, shape), heading=np.broadcast_to(heading, shape[:-1]))

    @property
    def rotation(self) -> Floats:
        """(..., 4): the heading as a quaternion."""
        return quaternion.from_axis_angle(vector.UP, self.heading)

    def __getitem__(self, key: Any) -> Placement:
        key = key if isinstance(key, tuple) else (key,)
        return trusted(Placement, translation=self.translation[(*key, slice(None))], heading=self.heading[key])

    def __matmul__(self, other: Placement) -> Placement:
        return Placement(self.to_world(other.translation), self.heading + other.heading)

    def inverse(self) -> Placement:
        """The placement that undoes this one."""
        return Placement(-Placement(heading=-self.heading).to_world(self.translation), -self.heading)

    def matrices(self) -> Floats:
        """(..., 4, 4) from model space to the world, for column vectors."""
        return transform.compose(self.translation, self.rotation, np.ones(3))

    def to_world(self, points: ArrayLike) -> Floats:
        """Model-space `points` (..., 3) in the world."""
        placed: Floats = quaternion.rotate(self.rotation, points) + self.translation
        return placed

    def carry(self, pose: Pose, joints: Sequence[int] | None = None) -> Pose:
        """`pose` with this placement put into its roots, or into these `joints`, none of them below another."""
        if joints is None:
            return transformed(pose, self.rotation, self.translation)
        each = self[..., None]
        places, turns = (
            each.to_world(pose.positions(joints)),
            quaternion.multiply(each.rotation, pose.orientations(joints)),
        )
        pose = oriented(pose, {joint: turns[..., i, :] for i, joint in enumerate(joints)})
        return positioned(pose, {joint: places[..., i, :] for i, joint in enumerate(joints)})


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Trajectory:
    """Placements at key times, joined by straight lines.

    Attributes:
        times: (key,) seconds.
        translations: (key, 3) metres.
        headings: (key,) radians, not wrapped: two turns are 4 pi.
    """

    times: Floats
    translations: Floats
    headings: Floats

    def __init__(self, times: ArrayLike, translations: ArrayLike, headings: ArrayLike | None = None) -> None:
        times = key_times(times)
        headings = np.zeros(len(times)) if headings is None else headings
        set_fields(self, times=times, translations=checked("translations", translations, (len(times), 3), np.float64))
        set_fields(self, headings=checked("headings", headings, times.shape, np.float64))

    def __repr__(self) -> str:
        return f"<Trajectory: {len(self.times)} keys>"

    def scaled(self, factor: float) -> Trajectory:
        """The same path for a character that is `factor` times as large."""
        return Trajectory(self.times, self.translations * factor, self.headings)

    def sample(self, times: ArrayLike) -> Placement:
        """The placement at `times` in seconds, of any shape. The ends hold beyond them."""
        times = finite("times", times, np.float64)
        x, y, z, heading = (np.interp(times, self.times, keys) for keys in (*self.translations.T, self.headings))
        return Placement(vector.stack(x, y, z), heading)
