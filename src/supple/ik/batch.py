"""A caller's goals, start and constraints, checked and laid out in rows."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError
from supple.ik.chain import common_shape
from supple.ik.energy import Energy
from supple.ik.iterative.linkage import Records
from supple.ik.iterative.mechanism import Mechanism
from supple.ik.iterative.work import Settings, Stride, Task
from supple.ik.result import Result
from supple.maths import vector, workers
from supple.maths.arrays import Floats, check_rotations, finite, floats, whole
from supple.model import Pose
from supple.model.pose import assemble
from supple.model.posing import replaced
from supple.model.shapes import Shape, packed

SPRING = 2e-3  # of an energy, for each radian; see `dls_kernels.settle`
_WEIGHT = 15 * SPRING  # of an effort of 1
_FURTHEST = 1e9  # metres; the square of an error must not swamp a step
_SPARE = 0.1  # the share of the tolerances that is aimed for, since a pose is rounded to float32


@dataclass(frozen=True, eq=False)
class Batch:
    """Problems for one `mechanism`, in a batch of `shape`.

    Attributes:
        values: (..., link, 3) at the start, where they say more than its pose does.
        follow: whether the last axis is time.
    """

    mechanism: Mechanism
    shape: tuple[int, ...]
    start: Pose
    values: Floats | None
    energy: Energy | None
    obstacles: Floats
    follow: bool

    @staticmethod
    def of(
        mechanism: Mechanism,
        goals: Mapping[str, tuple[int, ...]],
        start: Pose | Result,
        *,
        values: Floats | None = None,
        energy: Energy | None = None,
        obstacles: Iterable[Shape] = (),
        follow: bool = False,
    ) -> Batch:
        """`goals` are the shapes of the batches that they come in."""
        if isinstance(start, Result) and start._mechanism is mechanism:
            values, start = start._values, start._start
        start = mechanism.require("start", start.pose if isinstance(start, Result) else start)
        shapes = {**goals, "start": start.shape if values is None else values.shape[:-2]}
        if not isinstance(energy, Energy | None):
            raise InvalidValueError(f"energy must be an ik.Energy, not {energy!r}")
        if energy and energy.preferred is not None:
            shapes["preferred"] = mechanism.require("the preferred pose", energy.preferred).shape
        shape = common_shape(shapes)
        if follow and not shape:
            raise InvalidValueError("follow needs a batch of goals, whose last axis is time")
        start = replaced(start, shape) if start.shape not in ((), shape) else start
        return Batch(mechanism, shape, start, values, energy, packed(obstacles), bool(follow))

    def rows(self, array: Floats, own_axes: int) -> Floats:
        """`array`, with a row for each problem."""
        own = array.shape[array.ndim - own_axes :]
        spread = array if array.shape == (*self.shape, *own) else np.broadcast_to(array, (*self.shape, *own))
        return np.ascontiguousarray(spread).reshape(math.prod(self.shape), *own)

    def solved(
        self,
        goals: Records,
        settings: Settings,
        threads: int | None,
        *,
        guesses: Floats | None = None,
        restarts: Floats | None = None,
        stride: Stride | None = None,
    ) -> Result:
        """`goals` are (..., end). `settings` hold the caller's tolerances, and need nothing that this batch knows."""
        mechanism, energy, tolerances = self.mechanism, self.energy, (settings.tolerance, settings.angle_tolerance)
        settings = settings._replace(tolerance=_SPARE * tolerances[0], angle_tolerance=_SPARE * tolerances[1])
        if energy:
            settings = settings._replace(spring=SPRING, effort=_WEIGHT * float(energy.effort))
        preferred = None if energy is None or energy.preferred is None else mechanism.values_of(energy.preferred)
        previous = self._per_link(self.values)
        task = Task(
            self.rows(goals, 1),
            previous if guesses is None else self._per_link(guesses),
            previous,
            self._per_link(preferred),
            mechanism.give(energy.stiffness) if energy and energy.stiffness else mechanism.usual_give,
            self.obstacles,
            self._per_link(None) if restarts is None else restarts,
            np.empty((0, 3))
            if stride is None
            else vector.stack(stride.centre[:, 0], stride.share, stride.centre[:, 2]),
        )
        run_length = max(self.shape[-1], 1) if self.follow else 1
        values, errors, clear = mechanism.run(
            settings._replace(follow=self.follow), self.start, task, _threads(threads), run_length
        )
        error, angle = (errors[..., i].max(1).reshape(self.shape) for i in range(2))
        reached = clear.reshape(self.shape) & (error <= tolerances[0]) & (angle <= tolerances[1])
        return Result(reached, error, angle, mechanism, self.start, values.reshape(*self.shape, *values.shape[1:]))

    def _per_link(self, values: Floats | None) -> Floats:
        if values is None:
            return np.empty((0, len(self.mechanism.linkage.links), 3))
        return values[None].copy() if values.ndim == 2 else self.rows(values, 2).copy()


def reshaped(pose: Pose, shape: tuple[int, ...]) -> Pose:
    """The same poses in a batch of another shape. What they all share is not copied."""
    arrays = {}
    for name in ("translations", "rotations", "scales", "weights"):
        array, leading = getattr(pose, name), len(pose.shape)
        shared = array.size and not any(array.strides[:leading])
        arrays[name] = array[(0,) * leading] if shared else array.reshape(*shape, *array.shape[leading:])
    return assemble(pose.skeleton, shape, **arrays)


def points(what: str, given: ArrayLike) -> Floats:
    """Checked points (..., 3), which stay float32 if they are."""
    array = _vectors(what, given, 3)
    if array.size and not -_FURTHEST <= array.min() <= array.max() <= _FURTHEST:
        finite(what, array, np.float64)
        raise InvalidValueError(f"{what} must be within {_FURTHEST:g} m of the origin")
    return array


def turns(what: str, given: ArrayLike) -> Floats:
    """Checked quaternions (..., 4), which stay float32 if they are."""
    array = _vectors(what, given, 4)
    if not _near_unit(array):
        check_rotations(what, finite(what, array, np.float64))
    return array


def time_step(dt: float | None) -> float:
    """Infinite for None."""
    if dt is not None and not (isinstance(dt, int | float | np.number) and 0 <= dt < math.inf):
        raise InvalidValueError(f"dt must be a number of seconds, 0 or more, not {dt!r}")
    return math.inf if dt is None else float(dt)


def _near_unit(quaternions: Floats) -> bool:
    """A quick test that the usual ones pass, and none that holds a NaN."""
    if quaternions.ndim == 1:
        return 0.5 < math.hypot(*quaternions.tolist()) < 2
    with np.errstate(over="ignore", invalid="ignore"):
        parts = np.square(quaternions)
        squares = parts[..., 0] + parts[..., 1] + parts[..., 2] + parts[..., 3]
    return not squares.size or bool(0.25 < squares.min() <= squares.max() < 4)


def _vectors(what: str, given: ArrayLike, width: int) -> Floats:
    if given is None:
        raise InvalidValueError(f"{what} must be an array (..., {width}), not None")
    is_float = isinstance(given, np.ndarray) and given.dtype.kind == "f"
    array = floats(given) if is_float else finite(what, given, np.float64)
    if array.shape[-1:] != (width,):
        raise InvalidValueError(f"{what} must have shape (..., {width}), not {array.shape}")
    return array


def _threads(threads: int | None) -> int:
    return workers.all_cores() if threads is None else whole("threads", threads, 1, 1024)
