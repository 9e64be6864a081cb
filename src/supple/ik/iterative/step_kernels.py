"""One step of damped least squares, as a small quadratic program.

It is solved for the force on each row, since there are fewer rows than columns, or not many more. Goals are factored
by Cholesky's method. Rows that can only push (limits, obstacles, balance) are then relaxed by Gauss and Seidel's.
The step changes continuously as one of those begins to push, which is what keeps a pose from jumping.
"""

import math

from supple.ik.iterative.link_kernels import oval
from supple.ik.iterative.linkage import SHIFT, Linkage
from supple.ik.iterative.work import Task, Work
from supple.maths.arrays import Floats
from supple.maths.jit import inline, routine

_ROUNDS, _SWEEPS = 4, 20
_HARD = 1e-6  # the compliance of a limit


@routine
def find_step(linkage: Linkage, task: Task, work: Work, goals: int, count: int, damping: float) -> None:
    """`work.step`, from `count` rows and their Jacobian, of which the first `goals` can pull too."""
    for column in range(linkage.columns):
        work.pull[column] /= damping
    for i in range(len(work.stopped)):
        work.stopped[i, 0] = work.stopped[i, 1] = work.stopped[i, 2] = False
    factored = 0
    for _ in range(_ROUNDS):  # a limit gets a row only once a step would cross it
        for i in range(factored, count):
            _factor(work, i, goals)
        _relax(work, goals, count)
        _substitute(work, goals, count)
        factored, count = count, _add_limits(linkage, task, work, count)
        if count == factored:
            break


@inline
def _dot(a: Floats, b: Floats, count: int) -> float:
    total = 0.0
    for i in range(count):
        total += a[i] * b[i]
    return total


@inline
def _factor(work: Work, i: int, goals: int) -> None:
    """Row `i` of L D L', with D kept as its reciprocal. Past the goals, the matrix holds what they leave."""
    jacobian, matrix, row, columns = work.jacobian, work.matrix, work.rows[i], len(work.step)
    left, done = row["error"] - _dot(jacobian[i], work.pull, columns), min(i, goals)
    for j in range(i):
        entry = _dot(jacobian[i], jacobian[j], columns) - _dot(work.scratch, matrix[j], min(j, goals))
        if j < goals:
            work.scratch[j], matrix[i, j] = entry, entry * matrix[j, j]
            left -= matrix[i, j] * work.rows[j]["left"]
        else:
            matrix[i, j] = matrix[j, i] = entry
    pivot = max(_dot(jacobian[i], jacobian[i], columns) - _dot(work.scratch, matrix[i], done), 0.0)
    matrix[i, i], row["left"], work.forces[i] = 1 / (pivot + row["compliance"]), left, 0.0


@inline
def _relax(work: Work, goals: int, count: int) -> None:
    matrix, forces = work.matrix, work.forces
    for _ in range(_SWEEPS if count - goals > 1 else 1):
        for i in range(goals, count):
            left = work.rows[i]["left"]
            for j in range(goals, count):
                left -= matrix[i, j] * forces[j] if j != i else 0.0
            forces[i] = max(left * matrix[i, i], 0.0)


@inline
def _substitute(work: Work, goals: int, count: int) -> None:
    matrix, forces, step = work.matrix, work.forces, work.step
    for column in range(len(step)):
        step[column] = work.pull[column]
    for i in range(count - 1, -1, -1):
        if i < goals:
            force = work.rows[i]["left"] * matrix[i, i]
            for j in range(i + 1, count):
                force -= matrix[j, i] * forces[j]
            forces[i] = force
        force, row = forces[i], work.jacobian[i]
        for column in range(len(step)):
            step[column] += force * row[column]


@routine
def _add_limits(linkage: Linkage, task: Task, work: Work, count: int) -> int:
    """A row for each limit that the step crosses and that has none. Gives the new count."""
    for i in range(len(work.values)):
        link, values, give = linkage.links[i], work.values[i], task.give[i]
        if link["kind"] == SHIFT or link["leader"] >= 0:
            continue
        a, b, c = link["columns"][0], link["columns"][1], link["columns"][2]
        twist = values[0] + (give * work.step[a] if a >= 0 else 0.0)
        if twist < link["low"]:
            count = _stop(work, count, i, 0, (a, a), (1.0, 0.0), (link["low"] - values[0]) / give)
        if twist > link["high"]:
            count = _stop(work, count, i, 1, (a, a), (-1.0, 0.0), (values[0] - link["high"]) / give)
        swing = (
            values[1] + (give * work.step[b] if b >= 0 else 0.0),
            values[2] + (give * work.step[c] if c >= 0 else 0.0),
        )
        u, v = oval(link, swing[0], swing[1])
        if u * u + v * v > 1:
            # The oval's tangent. Where the swing is now at the edge, it is taken there, so that it can slide along.
            now, edge = oval(link, values[1], values[2]), math.hypot(u, v)
            share = min(math.hypot(now[0], now[1]), 1.0) ** 8 * (now[0] * u + now[1] * v > 0)
            u, v = u / edge + share * (now[0] - u / edge), v / edge + share * (now[1] - v / edge)
            edge, (u, v) = math.hypot(u, v), oval(link, u, v)
            room, size = edge - u * values[1] - v * values[2], math.hypot(u, v)
            count = _stop(work, count, i, 2, (max(b, 0), max(c, 0)), (-u / size, -v / size), -room / size / give)
    return count


@inline
def _stop(
    work: Work, count: int, link: int, which: int, columns: tuple[int, int], way: tuple[float, float], least: float
) -> int:
    """Add the row that has the step go at `least` so far this `way`."""
    if work.stopped[link, which] or count == len(work.rows):
        return count
    work.stopped[link, which], row = True, work.jacobian[count]
    for column in range(len(row)):
        row[column] = 0
    row[columns[0]] += way[0]
    row[columns[1]] += way[1]
    work.rows[count]["error"], work.rows[count]["compliance"] = least, _HARD
    return count + 1
