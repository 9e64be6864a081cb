"""Solving a batch: where each row starts, which method runs, and what is tried when that falls short."""

import math

from supple.ik.iterative import dls_kernels as dls
from supple.ik.iterative.balance_kernels import find_footing
from supple.ik.iterative.error_kernels import gaps, measure
from supple.ik.iterative.heuristic_kernels import iterate
from supple.ik.iterative.link_kernels import copy, legalize, load, place, slow_down
from supple.ik.iterative.linkage import TURN, Linkage
from supple.ik.iterative.work import DLS, GIVEN, Answers, Settings, Task, Work
from supple.ik.pose_kernels import Locals
from supple.ik.tuple_kernels import length, plus, put, put4, quat, vec
from supple.maths import kernels as k
from supple.maths.arrays import Floats
from supple.maths.jit import inline, kernel, routine

_NUDGE = 0.03  # radians
_UNLOCKED = 0.12  # of a knee's range, from either stop
_BETTER = 0.98  # another start must bring the cost under this share, or the first answer stands
_PATIENCE = 3  # slow steps after which another start is likelier to get there
_DRAG = 0.02  # a spring toward a body's last answer, so that it glides from one stance to another


@kernel
def solve_chains(
    linkage: Linkage, settings: Settings, start: Locals, task: Task, work: Work, out: Answers, first: int, end: int
) -> None:
    """Rows `first` to `end`. Whatever the method, damped least squares has the last word on energy and obstacles."""
    obstructed, springy = len(task.shapes) > 0, settings.spring > 0
    for row in range(first, end):
        _begin(linkage, settings, start, task, work, row, row > first)
        if settings.method != GIVEN and not (settings.method == DLS and obstructed and not len(task.restarts)):
            _search(linkage, settings, task, work)
        slow_down(linkage, work, settings.dt)
        place(linkage, work, 0)
        if springy:
            dls.settle(linkage, settings, task, work, settings.spring, settings.effort)
        if obstructed and (springy or settings.method == DLS or not measure(linkage, settings, task, work).clear):
            dls.settle(linkage, settings, task, work, 0.0, 0.0)
        elif springy:
            dls.descend(linkage, settings, task, work, settings.iterations)
        _finish(linkage, settings, task, work, out, row)


@kernel
def solve_bodies(
    linkage: Linkage, settings: Settings, start: Locals, task: Task, work: Work, out: Answers, first: int, end: int
) -> None:
    """Rows `first` to `end`."""
    for row in range(first, end):
        _begin(linkage, settings, start, task, work, row, row > first)
        if settings.footing >= 0:
            find_footing(linkage, settings, work, vec(task.strides[row]) if len(task.strides) else (0.0, 0.0, 0.0))
        place(linkage, work, 0)
        now, warm = measure(linkage, settings, task, work), len(task.guesses) > 0 or (settings.follow and row > first)
        if warm or len(task.preferred) or settings.effort or not (now.met and now.clear):
            _roam(linkage, work, warm)
            drag = _DRAG * warm
            for i in range(len(work.values)):
                lag = plus(vec(work.values[i]), vec(work.preferred[i]), -1.0)
                put(work.preferred[i], plus(vec(work.preferred[i]), lag, drag / (drag + settings.spring)))
            _unlock(linkage, settings, work, _UNLOCKED / (4 if warm else 1), 0.0)
            dls.settle(linkage, settings, task, work, settings.spring + drag, settings.effort)
        _finish(linkage, settings, task, work, out, row)


@inline
def _roam(linkage: Linkage, work: Work, warm: bool) -> None:
    """A body with no pin goes wherever its goals do: nothing draws its root back, and at first it is carried there."""
    way, total = (0.0, 0.0, 0.0), 1e-300
    for i in range(len(work.ends)):
        if linkage.ends[i]["pinned"]:
            return
        way, total = plus(way, gaps(work, i)[0], work.goals[i]["weight"]), total + work.goals[i]["weight"]
    put(work.values[0], plus(vec(work.values[0]), way, 0.0 if warm else 1 / max(total, 1.0)))
    put(work.preferred[0], vec(work.values[0]))
    work.preferred[1, 0] = work.values[1, 0]


@routine
def _begin(linkage: Linkage, settings: Settings, start: Locals, task: Task, work: Work, row: int, later: bool) -> None:
    """Set up a row: its pose, its goals and its first guess. If it is a `later` one, `work` holds the row before."""
    follows = settings.follow and later
    if follows:
        copy(work.values, work.previous)
        _add(work.values, work.loaded, -1.0)  # it carries over as a change to whatever pose comes next
    if not later or max(len(start.translations), len(start.rotations), len(start.scales)) > 1:
        load(linkage, start, row, work)
    if follows and settings.method != GIVEN:
        _add(work.values, work.loaded, 1.0)
    else:
        _fetch(task.guesses, row, work.loaded, work.values)
    if not follows:
        _fetch(task.previous, row, work.loaded, work.previous)
    _fetch(task.preferred, row, work.loaded, work.preferred)
    legalize(linkage, work.values)
    slow_down(linkage, work, settings.dt)
    for i in range(len(work.ends)):
        given, goal, end = task.goals[row, i], work.goals[i], linkage.ends[i]
        posed = quat(work.joints[end["joint"]]["turn"])
        turn = posed if end["pinned"] or not given["rotation_weight"] else quat(given["rotation"])
        put(goal["position"], vec(work.ends[i]["wanted"] if end["pinned"] else given["position"]))
        put4(goal["rotation"], k.scale4(turn, 1 / math.sqrt(k.dot4(turn, turn))))
        goal["weight"], goal["rotation_weight"] = given["weight"], given["rotation_weight"]


@routine
def _finish(linkage: Linkage, settings: Settings, task: Task, work: Work, out: Answers, row: int) -> None:
    out.clear[row] = measure(linkage, settings, task, work).clear
    copy(work.values, out.values[row])
    for i in range(len(work.ends)):
        move, turn = gaps(work, i)
        out.errors[row, i, 0], out.errors[row, i, 1] = length(move), length(turn)


@inline
def _fetch(given: Floats, row: int, otherwise: Floats, out: Floats) -> None:
    copy(given[min(row, len(given) - 1)] if len(given) else otherwise, out)


@inline
def _add(values: Floats, others: Floats, factor: float) -> None:
    for i in range(len(values)):
        put(values[i], plus(vec(values[i]), vec(others[i]), factor))


@routine
def _search(linkage: Linkage, settings: Settings, task: Task, work: Work) -> None:
    """Try from the guess, from each restart, and once more from the best, with patience.

    With no restarts, the second try is from just beside where the first stopped, which may be a saddle.
    """
    restarts, best = len(task.restarts), math.inf
    for attempt in range(1 if settings.iterations <= 1 else restarts + 2):
        hasty = restarts > 0 and attempt <= restarts
        if attempt:
            copy(task.restarts[attempt - 1] if hasty else work.best, work.values)
        if attempt and (hasty or not restarts):
            _unlock(linkage, settings, work, _UNLOCKED, 0.0 if restarts else _NUDGE)
        if settings.method == DLS:
            cost, met = dls.descend(linkage, settings, task, work, _PATIENCE if hasty else settings.iterations)
        else:
            cost, met = iterate(linkage, settings, work)
        if met:
            return
        if cost < _BETTER * best or (restarts and cost < best):
            best = cost
            copy(work.values, work.best)
    copy(work.best, work.values)


@routine
def _unlock(linkage: Linkage, settings: Settings, work: Work, share: float, nudge: float) -> None:
    """Bend knees and elbows a `share` of the way from their stops, since nothing pulls a straight one; `nudge` all."""
    for i in range(len(work.values)):
        link, values = linkage.links[i], work.values[i]
        if link["kind"] != TURN:
            continue
        put(values, plus(vec(values), (math.copysign(1, link["middle"] - values[0]), 0.8, 0.6), nudge))
        for axis in range(2):
            if link["swings"][1 - axis] == 0:
                most = link["swings"][axis] * (1 - 2 * share)
                values[1 + axis] = min(max(values[1 + axis], -most), most)
        span = link["high"] - link["low"]
        if link["swings"][0] + link["swings"][1] == 0 and span < math.pi:
            values[0] = min(max(values[0], link["low"] + share * span), link["high"] - share * span)
    legalize(linkage, work.values)
    slow_down(linkage, work, settings.dt)
