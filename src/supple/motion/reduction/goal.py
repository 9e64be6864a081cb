"""What is asked of one track: to keep some balls near their places."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from supple.maths import quaternion, transform, vector
from supple.maths.arrays import Floats
from supple.model.track import Channel
from supple.motion.reduction.error import ball_errors, stretch

COLUMNS: dict[Channel, slice] = {"translation": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}
_LEEWAY = 0.1  # of the allowance, over an error that is already there
_LARGEST_CORRECTION = 0.2  # radians; it is worked out for small angles


@dataclass(frozen=True, eq=False)
class Goal:
    """All in float64, at each of the sample times.

    Attributes:
        parent: (time, 4, 4) the parent's model matrix, as its reduced tracks have it.
        wanted: (time, 4, 4) the joint's, as the original has it.
        local: (time, 10) the joint's translation, rotation and scale so far.
        balls: (time, ball, 4) what it carries, in its own space.
        limits: (time, ball) how far each may stray, in metres.
        allowance: (time,) how far anything may stray in the end.
    """

    channel: Channel
    parent: Floats
    wanted: Floats
    local: Floats
    balls: Floats
    limits: Floats
    allowance: Floats

    @property
    def values(self) -> Floats:
        """(time, n) the track as it is."""
        return self.local[:, COLUMNS[self.channel]]

    def errors(self, values: Floats) -> Floats:
        """(time, ball) in metres, if the track had these `values` (time, n) or (n,)."""
        parts = [
            values.astype(np.float64) if channel == self.channel else self.local[:, at]
            for channel, at in COLUMNS.items()
        ]
        return ball_errors(self.parent @ transform.compose(*parts) - self.wanted, self.balls)

    def is_met(self, values: Floats) -> bool:
        """Whether these `values` keep every ball within its limit."""
        return bool((self.errors(values) <= self.limits).all())

    def granting(self, values: Floats) -> Goal:
        """The goal with limits that `values` meet. No track can undo all that its ancestors did."""
        errors, allowance = self.errors(values), self.allowance[:, None]
        roomy = np.minimum(errors + _LEEWAY * allowance, np.maximum(allowance, errors * 1.02))
        return replace(self, limits=np.maximum(np.maximum(self.limits, roomy), 1e-30))

    def lever(self) -> float:
        """The most of the allowance that a turn of one radian uses."""
        reach = (vector.length(self.balls[..., :3]) + self.balls[..., 3]).max(1) * stretch(self.wanted)
        return float(reach.max() / np.median(self.allowance))

    def best_rotations(self) -> Floats:
        """(time, 4) those that put the balls nearest their places, by least squares."""
        translations, rotations, scales = (self.local[:, at] for at in COLUMNS.values())
        weights = (self.limits.min(1, keepdims=True) / self.limits) ** 2
        centres = np.concatenate([self.balls[..., :3], np.ones_like(self.balls[..., :1])], axis=-1)
        moments = (centres * weights[..., None]).swapaxes(1, 2) @ centres
        moments[:, :3, :3] += np.eye(3) * (weights * self.balls[..., 3] ** 2).sum(1)[:, None, None]
        unscaled = self.parent @ transform.compose(translations, rotations, np.ones_like(scales))
        pull = scales[..., None] * (moments @ (inverse(unscaled) @ self.wanted).swapaxes(1, 2))[:, :3, :3]
        torque = (pull - pull.swapaxes(1, 2))[:, (1, 2, 0), (2, 0, 1)]
        spread = moments[:, :3, :3] * scales[:, None] * scales[..., None]
        inertia = np.eye(3) * (1.001 * np.trace(spread, axis1=1, axis2=2)[:, None, None] + 1e-30) - spread
        turn = np.linalg.solve(inertia, torque[..., None])[..., 0].clip(-_LARGEST_CORRECTION, _LARGEST_CORRECTION)
        return quaternion.multiply(rotations, quaternion.from_rotation_vector(turn))


def inverse(matrices: Floats) -> Floats:
    """Of transforms (time, 4, 4). One that is scaled to nothing has none, and gets zeros."""
    x, y, z = matrices[:, :3, 0], matrices[:, :3, 1], matrices[:, :3, 2]
    rows = np.stack([vector.cross(y, z), vector.cross(z, x), vector.cross(x, y)], axis=1)
    volume = vector.dot(x, rows[:, 0])
    out = np.zeros(matrices.shape)
    out[:, :3, :3] = rows / np.where(np.abs(volume) > 1e-40, volume, np.inf)[:, None, None]
    out[:, :3, 3:], out[:, 3, 3] = -out[:, :3, :3] @ matrices[:, :3, 3:], 1
    return out
