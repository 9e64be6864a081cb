"""Bringing the end of a chain to a goal."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError, unknown_name
from supple.ik.batch import Batch, points, reshaped, time_step, turns
from supple.ik.chain import Chain
from supple.ik.energy import Energy
from supple.ik.iterative import work
from supple.ik.iterative.linkage import legal_samples
from supple.ik.result import Result
from supple.maths.arrays import Floats, checked, positive, whole
from supple.model import Pose
from supple.model.posing import replaced
from supple.model.shapes import Shape

# Each method's kernel, and the rounds that it may take.
_METHODS = {
    "dls": (work.DLS, 100),
    "two-bone": (work.GIVEN, 100),
    "ccd": (work.CCD, 1000),
    "fabrik": (work.FABRIK, 1000),
    "torque": (work.TORQUE, 2000),
}
_RESTARTS = 200
_TOLERANCE = 1e-5  # metres, or reaches for a chain of over two metres
_SOFTNESS = 0.02


def solve(
    chain: Chain,
    positions: ArrayLike,
    rotations: ArrayLike | None = None,
    *,
    method: str = "dls",
    start: Pose | Result | Mapping[str, ArrayLike] | None = None,
    follow: bool = False,
    dt: float | None = None,
    obstacles: Iterable[Shape] = (),
    energy: Energy | None = None,
    tolerance: float | None = None,
    angle_tolerance: float = math.radians(0.001),
    iterations: int | None = None,
    restarts: int | None = None,
    pole: ArrayLike | None = None,
    softness: float | None = None,
    sensitivity: float | None = None,
    threads: int | None = None,
) -> Result:
    """Bring a chain's end to `positions` (..., 3) and `rotations` (..., 4), in model space and within its limits.

    Args:
        method: "dls", "two-bone", "ccd", "fabrik" or "torque".
        start: a pose, an earlier result, or joint values by name. By default a robot is mid-range, and others rest.
        follow: take the batch's last axis as time, and solve each goal from the answer to the one before.
        dt: seconds since the start, or between goals that are followed; then no joint passes its top speed.
        obstacles: shapes that the whole chain keeps out of. `Plane()` is the ground.
        energy: chooses among the poses that reach.
        tolerance: metres within which a goal is reached: 0.01 mm, or more in proportion for a chain of over 2 m.
        iterations: the most for each try.
        restarts: tries from other poses when the first falls short. They may jump, so there are none by default when
            `start`, `follow` or `dt` is given; otherwise "dls" has 200.
        pole: for "two-bone", (..., 3) toward which the knee or the elbow points; by default as it does at the start.
        softness: for "two-bone", the share of the reach over which the limb eases into being straight; 0.02 by default.
        sensitivity: for "torque", the radians of the first step for each metre of torque.
        threads: all cores by default. The results do not depend on it.
    """
    if not isinstance(chain, Chain):
        raise InvalidValueError(f"solve needs an ik.Chain(skeleton, tip), not {chain!r}")
    if not isinstance(method, str) or method not in _METHODS:
        raise unknown_name("method", method, _METHODS)
    _require_method(method, "two-bone", pole=pole, softness=softness)
    _require_method(method, "torque", sensitivity=sensitivity)
    if rotations is not None and method == "torque":
        raise InvalidValueError('"torque" takes positions only; use "dls" for rotations')
    given = {"positions": points("positions", positions)}
    given |= {} if rotations is None else {"rotations": turns("rotations", rotations)}
    given |= {} if pole is None else {"pole": points("pole", pole)}
    if not isinstance(start, Pose | Result | Mapping | None):
        raise InvalidValueError(
            "start must be a Pose, a result or joint values by name, "
            f"as in dict(zip(chain.ranges, values)); not {start!r:.80}"
        )
    values = chain._values(start) if isinstance(start, Mapping) else None
    batch = Batch.of(
        chain._mechanism,
        {name: array.shape[:-1] for name, array in given.items()},
        chain._usual_start if start is None or isinstance(start, Mapping) else start,
        values=values,
        energy=energy,
        obstacles=obstacles,
        follow=follow,
    )
    kind, usual_iterations = _METHODS[method]
    settings = work.Settings(
        kind,
        usual_iterations if iterations is None else whole("iterations", iterations, 0, 1_000_000),
        _TOLERANCE * max(chain.reach / 2, 1) if tolerance is None else positive("tolerance", tolerance),
        positive("angle_tolerance", angle_tolerance),
        _usual_sensitivity(chain) if sensitivity is None else positive("sensitivity", sensitivity),
        time_step(dt),
    )
    guesses = None
    if method == "two-bone":
        result = _two_bone(chain, batch, given, softness, settings)
        if dt is None and not energy and not len(batch.obstacles):
            return result
        guesses = result._values
    if restarts is None:
        restarts = _RESTARTS * (method == "dls" and start is None and not follow and dt is None)
    goals = np.zeros((*batch.shape, 1), work.GOAL)
    goals["position"], goals["weight"] = given["positions"][..., None, :], 1
    if rotations is not None:
        goals["rotation"], goals["rotation_weight"] = given["rotations"][..., None, :], 1
    others = _restarts(chain, whole("restarts", restarts, 0, 100_000))
    return batch.solved(goals, settings, threads, guesses=guesses, restarts=others)


def _two_bone(
    chain: Chain, batch: Batch, given: Mapping[str, Floats], softness: float | None, settings: work.Settings
) -> Result:
    from supple.ik.limb import solving as limb

    softness = _SOFTNESS if softness is None else float(checked("softness", softness, (), np.float64))
    if not 0 <= softness < 1:
        raise InvalidValueError(f"softness must be from 0 up to 1, not {softness:g}")
    rows = {name: batch.rows(array, 1) for name, array in given.items()}
    start = batch.start if batch.values is None else batch.mechanism.posed(batch.start, batch.values)
    if start.shape not in ((), flat := (math.prod(batch.shape),)):
        start = reshaped(replaced(start, batch.shape), flat)
    posed, error, angle = limb.solve(chain, start, rows["positions"], rows.get("rotations"), rows.get("pole"), softness)
    error, angle = error.reshape(batch.shape), angle.reshape(batch.shape)
    reached = (error <= settings.tolerance) & (angle <= settings.angle_tolerance)
    return Result(reached, error, angle, chain._mechanism, batch.start, lambda: reshaped(posed(), batch.shape))


def _require_method(method: str, needed: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None and method != needed:
            raise InvalidValueError(f'{name} is only for method="{needed}"')


def _usual_sensitivity(chain: Chain) -> float:
    """All joints pull at once, so the more there are, the less each may."""
    return 2 / (chain.reach * math.sqrt(max(chain._mechanism.linkage.columns, 1)))


@functools.lru_cache(16)
def _restarts(chain: Chain, count: int) -> Floats:
    return legal_samples(chain._mechanism.linkage, count)
