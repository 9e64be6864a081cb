"""Solving a batch: where each row starts, which method runs, and what is tried when that falls short."""

import math

from supple.ik import dls_kernels as dls
from supple.ik.error_kernels import gaps, measure, off_support, weigh
from supple.ik.heuristic_kernels import iterate
from supple.ik.link_kernels import copy, legalize, length, load, place, put, put4, quat, slow_down
from supple.ik.linkage import TURN, Linkage
from supple.ik.pose_kernels import Locals, distance, plus, vec
from supple.ik.work import BODY, DLS, GIVEN, Answers, Settings, Task, Work
from supple.maths import kernels as k
from supple.maths.arrays import Floats
from supple.maths.jit import inline, kernel, routine
from supple.maths.kernels import Vec

_NUDGE = 0.03  # radians
_UNLOCKED = 0.12  # of a knee's range, from either stop
_BETTER = 0.98  # another start must bring the cost under this share, or the first answer stands
_LIFTED = 0.04, 0.15  # reaches above the lowest foot, between which a foot ceases to give support


@kernel
def solve(
    linkage: Linkage, settings: Settings, start: Locals, task: Task, work: Work, out: Answers, first: int, end: int
) -> None:
    """Rows `first` to `end`."""
    moving = max(len(start.translations), len(start.rotations), len(start.scales)) > 1
    for row in range(first, end):
        follows = settings.follow and row > first
        if follows:
            copy(work.values, work.previous)
            _add(work.values, work.loaded, -1.0)  # it carries over as a change to whatever pose comes next
        if moving or row == first:
            load(linkage, start, row, work)
        if follows and settings.method != GIVEN:
            _add(work.values, work.loaded, 1.0)
        else:
            _fetch(task.guesses, row, work.loaded, work.values)
        if not follows:
            _fetch(task.previous, row, work.loaded, work.previous)
            legalize(linkage, work.previous)
        _fetch(task.preferred, row, work.loaded, work.preferred)
        _set_goals(linkage, settings, task, work, row)
        legalize(linkage, work.values)
        slow_down(linkage, work, settings.dt)
        _solve(linkage, settings, task, work)
        out.clear[row] = measure(linkage, settings, task, work)[3]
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
def _solve(linkage: Linkage, settings: Settings, task: Task, work: Work) -> None:
    """Leaves the links placed."""
    method, iterations, dt = settings.method, settings.iterations, settings.dt
    tolerances, most_pull = (settings.tolerance, settings.angle_tolerance), settings.most_pull
    slack = Settings(method, iterations, *tolerances, 0.0, dt, False, 0.0, 0.0, most_pull, settings.footing)
    if method == BODY:
        place(linkage, work, 0)
        cost, _, met, clear = measure(linkage, settings, task, work)
        if not (met and clear and cost < 1e-12):
            _unlock(linkage, settings, work, 0.0)
            dls.descend(linkage, settings, task, work, False)
            dls.close(linkage, slack, task, work)
        return
    if method != GIVEN:
        _search(linkage, settings if method != DLS else slack, task, work)
    slow_down(linkage, work, dt)
    place(linkage, work, 0)
    if settings.spring:
        dls.descend(linkage, settings, task, work, False)
    if settings.spring or not measure(linkage, slack, task, work)[3]:
        dls.descend(linkage, slack, task, work, False)
        if len(task.shapes):
            dls.close(linkage, slack, task, work)


@routine
def _try(linkage: Linkage, settings: Settings, task: Task, work: Work, hasty: bool) -> tuple[float, bool]:
    if settings.method == DLS:
        return dls.descend(linkage, settings, task, work, hasty)
    return iterate(linkage, settings, work)


@routine
def _search(linkage: Linkage, settings: Settings, task: Task, work: Work) -> None:
    """From the guess; then from each restart, or with none from just beside where it stopped, which may be a saddle."""
    restarts = len(task.restarts)
    best, met = _try(linkage, settings, task, work, restarts > 0)
    copy(work.values, work.best)
    for restart in range(max(restarts, settings.iterations > 1)):
        if met:
            return
        if restarts:
            copy(task.restarts[restart], work.values)
        _unlock(linkage, settings, work, 0.0 if restarts else _NUDGE)
        cost, met = _try(linkage, settings, task, work, restarts > 0)
        if met or cost < _BETTER * best:
            best = cost
            copy(work.values, work.best)
    copy(work.best, work.values)
    if restarts and not met:
        _try(linkage, settings, task, work, False)


@routine
def _unlock(linkage: Linkage, settings: Settings, work: Work, nudge: float) -> None:
    """Bend knees and elbows away from their stops, since nothing pulls a straight one; and `nudge` all the rest."""
    for i in range(len(work.values)):
        link, values = linkage.links[i], work.values[i]
        if link["kind"] != TURN:
            continue
        put(values, plus(vec(values), (math.copysign(1, link["middle"] - values[0]), 0.8, 0.6), nudge))
        for axis in range(2):
            if link["swings"][1 - axis] == 0:
                most = link["swings"][axis] * (1 - 2 * _UNLOCKED)
                values[1 + axis] = min(max(values[1 + axis], -most), most)
        span = link["high"] - link["low"]
        if link["swings"][0] + link["swings"][1] == 0 and span < math.pi:
            values[0] = min(max(values[0], link["low"] + _UNLOCKED * span), link["high"] - _UNLOCKED * span)
    legalize(linkage, work.values)
    slow_down(linkage, work, settings.dt)


@routine
def _set_goals(linkage: Linkage, settings: Settings, task: Task, work: Work, row: int) -> None:
    for i in range(len(work.ends)):
        given, goal, end = task.goals[row, i], work.goals[i], linkage.ends[i]
        posed = quat(work.joints[end["joint"]]["turn"])
        turn = posed if end["pinned"] or not given["rotation_weight"] else quat(given["rotation"])
        put(goal["position"], vec(work.ends[i]["wanted"] if end["pinned"] else given["position"]))
        put4(goal["rotation"], k.scale4(turn, 1 / math.sqrt(k.dot4(turn, turn))))
        goal["weight"], goal["rotation_weight"] = given["weight"], given["rotation_weight"]
    if settings.footing >= 0:
        # A stride is out of balance on purpose, so the pose's own margin is allowed.
        copy(work.values, work.kept)
        copy(work.loaded, work.values)
        place(linkage, work, 0)
        copy(work.kept, work.values)
        _find_support(linkage, work, False)
        own = length(off_support(work, weigh(linkage, work))) + 0.005 * linkage.reach
        work.support[2, 0] = max(settings.footing, own) if _find_support(linkage, work, True) else math.inf


@inline
def _sole(linkage: Linkage, work: Work, i: int, at_goal: bool) -> Vec:
    frame, goal = work.ends[i], work.goals[i]
    turn = quat(goal["rotation"] if at_goal else frame["turn"])
    return plus(vec(goal["position"] if at_goal else frame["place"]), k.rotate(turn, vec(linkage.ends[i]["sole"])), 1.0)


@routine
def _find_support(linkage: Linkage, work: Work, at_goals: bool) -> bool:
    """The line on the ground between the two furthest feet that bear weight. Gives whether any does."""
    lowest = 0.0, math.inf, 0.0
    for i in range(len(work.ends)):
        if linkage.ends[i]["supports"] and work.goals[i]["weight"]:
            sole = _sole(linkage, work, i, at_goals)
            lowest = sole if sole[1] < lowest[1] else lowest
    for side in range(2):
        put(work.support[side], (lowest[0], 0.0, lowest[2]))
    for side in range(2):  # the furthest from the lowest, and then the furthest from that
        other = vec(work.support[1 - side])
        for i in range(len(work.ends)):
            if linkage.ends[i]["supports"] and work.goals[i]["weight"]:
                way = plus(_sole(linkage, work, i, at_goals), lowest, -1.0)
                share = min(max((_LIFTED[1] - way[1] / linkage.reach) / (_LIFTED[1] - _LIFTED[0]), 0.0), 1.0)
                point = lowest[0] + share * way[0], 0.0, lowest[2] + share * way[2]
                if distance(point, other) > distance(vec(work.support[side]), other):
                    put(work.support[side], point)
    return lowest[1] < math.inf
