"""Where on the ground a body's centre of mass may be."""

import math

from supple.ik.iterative.error_kernels import off_support, weigh
from supple.ik.iterative.link_kernels import copy, place
from supple.ik.iterative.linkage import Linkage
from supple.ik.iterative.work import Settings, Work
from supple.ik.tuple_kernels import distance, length, plus, put, quat, vec
from supple.maths import kernels as k
from supple.maths.jit import inline, routine
from supple.maths.kernels import Vec

_WALKING_LEAN = 1.5  # in margins, beyond what a standing body may: the next step will catch it
# In reaches:
_LIFTED = 0.2, 0.4  # above the lowest foot, between which one ceases to give support; a stride stays under it
_LEEWAY = 0.005


@routine
def find_footing(linkage: Linkage, settings: Settings, work: Work, stride: Vec) -> None:
    """Fill `work.support`. A stride is out of balance on purpose, so the pose's own margin is always allowed."""
    copy(work.values, work.kept)
    copy(work.loaded, work.values)
    place(linkage, work, 0)
    copy(work.kept, work.values)
    margin = settings.footing * (1 + _WALKING_LEAN * stride[1])
    for at_goals in range(2):
        supported = _find_support(linkage, work, at_goals > 0)
        for side in range(2):
            end = vec(work.support[side])
            put(work.support[side], plus(end, plus((stride[0], 0.0, stride[2]), end, -1.0), stride[1]))
        if not supported:
            margin = math.inf
        elif not at_goals:
            margin = max(margin, length(off_support(work, weigh(linkage, work))) + _LEEWAY * linkage.reach)
    work.support[2, 0] = margin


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
