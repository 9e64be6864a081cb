"""Damped least squares, in two manners: one that gets there quickly, and one that never jumps."""

import math

from supple.ik.iterative.error_kernels import differentiate, measure
from supple.ik.iterative.link_kernels import copy, legalize, place, slow_down
from supple.ik.iterative.linkage import Linkage
from supple.ik.iterative.step_kernels import find_step
from supple.ik.iterative.work import Settings, Task, Work
from supple.maths.jit import routine

_FIRST_DAMPING, _LEAST_DAMPING = 0.1, 1e-3  # times the cost, so that the last steps are Newton's
_SLOW = 0.9  # a step that leaves this share of the cost
_STRIDE, _CAREFUL_STRIDE, _SETTLED = 1.0, 0.4, 1e-3  # radians: the longest steps, and one that is not worth taking
_PULL = 0.1  # the most force that a goal has, beside `Settings.spring` for each radian
_STEADYING = 2.0  # the damping that a force of 1 needs, since it bends the problem by as much as its lever is long
_FIRM_LEVER = 0.4  # feet and the centre of mass are nearer to the joints that move them than a hand is
_FIRMING = 3  # steps


@routine
def descend(linkage: Linkage, settings: Settings, task: Task, work: Work, patience: int) -> tuple[float, bool]:
    """Lower the errors' squares from `work.values`, by Levenberg and Marquardt. Gives their sum, and if all is met.

    It gives up after `patience` slow steps in a row.
    """
    place(linkage, work, 0)
    now, boldness, slow = measure(linkage, settings, task, work), _FIRST_DAMPING, 0
    for _ in range(settings.iterations):
        if (now.met and now.clear) or slow >= patience:
            break
        differentiate(linkage, task, work, now.rows, 0.0, 0.0)
        damping, cost = boldness * now.cost + 1e-14, now.cost
        for row in work.rows[: now.rows]:
            row["compliance"] = damping / row["weight"]
        find_step(linkage, task, work, now.goal_rows, now.rows, damping)
        copy(work.values, work.kept)
        size = _take_step(linkage, task, work, _STRIDE, settings.dt)
        now = measure(linkage, settings, task, work)
        slow = slow + 1 if now.cost > _SLOW * cost else 0
        if now.cost < cost:
            boldness = max(boldness / 3, _LEAST_DAMPING)
        else:
            copy(work.kept, work.values)
            place(linkage, work, 0)
            now, boldness = measure(linkage, settings, task, work), max(boldness * 6, _FIRST_DAMPING)
        if size < 1e-10 or 0 < cost - now.cost < 1e-10 * cost:
            break
    return now.cost, now.met and now.clear


@routine
def settle(linkage: Linkage, settings: Settings, task: Task, work: Work, spring: float, effort: float) -> None:
    """Let the goals pull against the energy, each with a force that has a limit; the firm rows then have the last word.

    So a goal that is within easy reach is met exactly, and one that is out of it does not tear the pose apart. No step
    is ever refused, and the result is continuous in the goals.
    """
    place(linkage, work, 0)
    damping, steps, size = 0.0, 0, math.inf
    while steps < settings.iterations + _FIRMING:
        now, firming = measure(linkage, settings, task, work), steps >= settings.iterations
        if now.clear and now.held and (firming or (now.met and (size < _SETTLED or not spring))):
            break
        rows = work.rows[: now.rows]
        for row in rows[: now.rows * (steps == 0)]:
            damping = max(damping, _STEADYING * min(row["gap"], _PULL))
        stiffness = spring + damping + 1e-9
        for row in rows:
            idle = firming and not row["firm"]
            row["compliance"] = (
                math.inf if idle else stiffness * max(row["gap"], 1e-9) / (_PULL * row["weight"]) + 1e-12
            )
        differentiate(linkage, task, work, now.rows, spring * (not firming), effort * (not firming))
        find_step(linkage, task, work, now.goal_rows, now.rows, stiffness)
        damping /= 3
        for i, row in enumerate(rows):
            force = abs(work.forces[i]) * stiffness * (_FIRM_LEVER if row["firm"] else 1.0)
            damping = max(damping, _STEADYING * min(force, 2 * _PULL))
        size, steps = _take_step(linkage, task, work, _CAREFUL_STRIDE, settings.dt), steps + 1


@routine
def _take_step(linkage: Linkage, task: Task, work: Work, stride: float, dt: float) -> float:
    """Move the values and the links, by no more than `stride`. Gives the largest change that was asked for."""
    size = 0.0
    for change in work.step:
        size = max(size, abs(change)) if math.isfinite(change) else math.inf
    if size == math.inf:
        return 0.0
    for i in range(len(work.values)):
        for axis in range(3):
            column = linkage.links[i]["columns"][axis]
            if column >= 0:
                work.values[i, axis] += work.step[column] * task.give[i] * stride / max(size, stride)
    legalize(linkage, work.values)
    slow_down(linkage, work, dt)
    place(linkage, work, 0)
    return size
