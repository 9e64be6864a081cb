"""Damped least squares, within limits."""

import math

from supple.ik.error_kernels import differentiate, measure
from supple.ik.link_kernels import copy, legalize, oval, place, slow_down
from supple.ik.linkage import SHIFT, Linkage
from supple.ik.work import Settings, Task, Work
from supple.maths.arrays import Floats
from supple.maths.jit import inline, routine

_FIRST_DAMPING, _LEAST_DAMPING = 0.1, 1e-3  # times the cost, so that the last steps are Newton's
_LONGEST_STEP = 1.0  # radians
_SLOW, _PATIENCE = 0.9, 3  # a try is given up after so many steps that each left this share of the cost
_SETTLED = 2e-3  # radians; under an energy, a shorter step is not worth taking
_CLOSING, _FIRMING = 6, 4  # steps


@routine
def descend(linkage: Linkage, settings: Settings, task: Task, work: Work, hasty: bool) -> tuple[float, bool]:
    """Lower the cost from `work.values`, by Levenberg and Marquardt. Gives it, and whether all is met.

    If `hasty` it stops as soon as it slows down, since another start is likelier to get there.
    """
    place(linkage, work, 0)
    cost, count, met, clear = measure(linkage, settings, task, work)
    damping, slow, relaxing = _FIRST_DAMPING, 0, settings.spring > 0
    for _ in range(settings.iterations):
        if (met and clear and not relaxing) or (hasty and slow >= _PATIENCE):
            break
        differentiate(linkage, settings, task, work, count)
        copy(work.values, work.kept)
        size = _step(linkage, settings, task, work, count, settings.spring + damping * abs(cost) + 1e-14)
        new, count, met, clear = measure(linkage, settings, task, work)
        slow = slow + 1 if new > _SLOW * cost else 0
        if new < cost:
            gain, cost, damping = cost - new, new, max(damping / 3, _LEAST_DAMPING)
            if gain < 1e-10 * cost:
                break
        else:
            copy(work.kept, work.values)
            place(linkage, work, 0)
            cost, count, met, clear = measure(linkage, settings, task, work)
            damping = max(damping * 6, _FIRST_DAMPING)
        if size < (_SETTLED if relaxing else 1e-10):
            break
    return cost, met and clear


@routine
def close(linkage: Linkage, settings: Settings, task: Task, work: Work) -> None:
    """Take up what a compromise left: all of the firm errors, and of a goal's as much as is easily had.

    Each goal is damped by its own gap, so one that is near is met, and one that is out of reach distorts nothing.
    No step is ever refused, so the result is continuous.
    """
    for i in range(_CLOSING + _FIRMING):
        _, count, met, clear = measure(linkage, settings, task, work)
        if i >= _CLOSING:
            count, met = _only_firm(work, count)
        if met and clear:
            break
        differentiate(linkage, settings, task, work, count)
        _step(linkage, settings, task, work, count, 0.0)


@inline
def _only_firm(work: Work, count: int) -> tuple[int, bool]:
    kept, widest = 0, 0.0
    for i in range(count):
        if work.rows[i]["firm"]:
            work.rows[kept], kept, widest = work.rows[i], kept + 1, max(widest, work.rows[i]["gap"])
    return kept, widest < 1e-6


@routine
def _step(linkage: Linkage, settings: Settings, task: Task, work: Work, count: int, damping: float) -> float:
    """Move the values and the links. With no `damping`, each row has its own. Gives the largest change."""
    step, columns = work.step, linkage.columns
    for column in range(columns):
        step[column] = work.jacobian[count, column]
    for i in range(count):
        _add_scaled(step, work.jacobian[i], work.rows[i]["error"], columns)
    _block(linkage, work, count)  # by the gradient, and then by the steps themselves
    for _ in range(3):
        _solve(work, count, columns, damping)
        if not _block(linkage, work, count):
            break
    size = 0.0
    for column in range(columns):
        size = max(size, abs(step[column]))
    if not size < math.inf:
        return 0.0
    for i in range(len(work.values)):
        for axis in range(3):
            column = linkage.links[i]["columns"][axis]
            if column >= 0:
                work.values[i, axis] += step[column] * task.give[i] * min(1.0, _LONGEST_STEP / max(size, 1e-300))
    legalize(linkage, work.values)
    slow_down(linkage, work, settings.dt)
    place(linkage, work, 0)
    return size


@routine
def _block(linkage: Linkage, work: Work, count: int) -> bool:
    """Take out of the Jacobian each way in which `work.step` presses on a limit. Gives whether there was one."""
    step, jacobian, blocked = work.step, work.jacobian, False
    for i in range(len(work.values)):
        link, values = linkage.links[i], work.values[i]
        if link["kind"] == SHIFT or link["leader"] >= 0:
            continue
        a, b, c = link["columns"][0], link["columns"][1], link["columns"][2]
        if a >= 0 and ((values[0] >= link["high"] and step[a] > 0) or (values[0] <= link["low"] and step[a] < 0)):
            blocked, step[a] = True, 0
            for row in range(count + 1):
                jacobian[row, a] = 0
        u, v = oval(link, values)
        if u * u + v * v > 1 - 1e-9:
            b, c = b if b >= 0 else c, c if c >= 0 else b  # a missing one has no share of the normal
            u, v = u / max(link["swings"][0], 1e-300), v / max(link["swings"][1], 1e-300)
            u, v = u / math.hypot(u, v), v / math.hypot(u, v)
            if u * step[b] + v * step[c] > 1e-12:
                blocked = True
                _flatten(step, b, c, u, v)
                for row in range(count + 1):
                    _flatten(jacobian[row], b, c, u, v)
    return blocked


@inline
def _flatten(row: Floats, b: int, c: int, u: float, v: float) -> None:
    outward = u * row[b] + v * row[c]
    row[b] -= u * outward
    row[c] -= v * outward


@routine
def _solve(work: Work, count: int, columns: int, damping: float) -> None:
    """`work.step`, through the rows' normal equations: there are fewer rows than columns, or not many more."""
    jacobian, matrix, step = work.jacobian, work.matrix, work.step
    for column in range(columns):
        step[column] = jacobian[count, column] / damping if damping else 0.0
    errors = work.matrix.shape[1] - 1  # the last column holds the right-hand side
    for i in range(count):  # Cholesky's L D L', with D kept as its reciprocal
        row = work.rows[i]
        own = damping if damping else 1e-9 + row["gap"] * (1.0 if row["firm"] else 0.3)
        left = row["error"] - _dot(jacobian[i], step, columns)
        for j in range(i):
            entry = _dot(jacobian[i], jacobian[j], columns) - _dot(work.scratch, matrix[j], j)
            work.scratch[j], matrix[i, j] = entry, entry * matrix[j, j]
            left -= matrix[i, j] * matrix[j, errors]
        pivot = _dot(jacobian[i], jacobian[i], columns) + own - _dot(work.scratch, matrix[i], i)
        matrix[i, i], matrix[i, errors] = 1 / max(pivot, own), left
    for i in range(count - 1, -1, -1):
        force = matrix[i, errors] * matrix[i, i]
        for j in range(i + 1, count):
            force -= matrix[j, i] * matrix[j, errors]
        matrix[i, errors] = force
        _add_scaled(step, jacobian[i], force, columns)


@inline
def _dot(a: Floats, b: Floats, count: int) -> float:
    total = 0.0
    for i in range(count):
        total += a[i] * b[i]
    return total


@inline
def _add_scaled(out: Floats, row: Floats, factor: float, count: int) -> None:
    for i in range(count):
        out[i] += factor * row[i]
