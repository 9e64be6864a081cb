"""Letting characters sleep through steps in which nothing can change, and pay for them later in one long step."""

import math

from supple.graph import clock_kernels as clocks
from supple.graph import layout as at
from supple.graph import machine_kernels as machines
from supple.graph.fetch_kernels import fetch
from supple.graph.layout import Crowd, Logic, Naps, Poses, Records, Scratch
from supple.graph.step_kernels import advance
from supple.maths.arrays import Bools, Floats, Ints
from supple.maths.jit import inline, kernel, routine

_LONGEST = 2.0  # seconds
_AHEAD = 3  # characters
_GOLDEN = 0.6180339887498949  # its multiples stagger any run of characters evenly


@kernel
def doze(naps: Naps, parameters: Floats, watched: Bools, dt: float, last_dt: float, rows: Ints) -> int:
    """Add `dt` to the debts of those who sleep on. The others go into `rows`, and their number is given."""
    count = 0
    for i in range(len(watched)):
        owed = naps.owed[i] + last_dt if naps.asleep[i] else 0.0
        if watched[i] or owed + dt >= naps.calm[i] or _has_changed(naps, parameters, i):
            rows[count], count = i, count + 1
        else:
            naps.asleep[i], naps.owed[i] = True, owed
    return count


@kernel
def rouse(
    logic: Logic,
    poses: Poses,
    crowd: Crowd,
    scratch: Scratch,
    naps: Naps,
    rows: Ints,
    watched: Bools,
    times: tuple[float, float, float],
) -> None:
    """Have these pay what they owe, and take a step. `times` are the last step, this one or -1, and a steady clock."""
    last_dt, dt, clock = times
    for which, i in enumerate(rows):
        fetch(crowd.state, rows, which + _AHEAD)
        fetch(crowd.ops, rows, which + _AHEAD)
        fetch(crowd.parameters, rows, which + _AHEAD)
        if naps.asleep[i]:
            _pay(logic, poses, crowd, scratch, naps, i, last_dt)
        naps.calm[i] = 0
        if dt >= 0:
            advance(logic, poses, crowd, scratch, dt, i)
            if not watched[i]:
                _settle(logic, crowd, naps, i, _LONGEST * (1 - (clock / _LONGEST + i * _GOLDEN) % 1))


@routine
def _pay(logic: Logic, poses: Poses, crowd: Crowd, scratch: Scratch, naps: Naps, i: int, last_dt: float) -> None:
    """The last step is taken by itself, for its events, its root motion and the velocity that a transition keeps."""
    as_it_was = Crowd(crowd.state, naps.parameters, crowd.ops, crowd.offsets, crowd.matrices)
    for is_last in range(0 if naps.owed[i] else 1, 2):
        advance(logic, poses, as_it_was, scratch, last_dt if is_last else naps.owed[i], i)
    naps.asleep[i], naps.owed[i] = False, 0.0


@inline
def _settle(logic: Logic, crowd: Crowd, naps: Naps, i: int, longest: float) -> None:
    """Get one ready to sleep from the next step on, unless its parameters are on the move."""
    if not _has_changed(naps, crowd.parameters, i):
        calm, naps.speeds[i] = _outlook(logic, naps, crowd.state[i], crowd.parameters[i], crowd.ops[i])
        naps.calm[i] = min(calm, longest)
    for column in range(crowd.parameters.shape[1]):
        naps.parameters[i, column] = crowd.parameters[i, column]
    for axis in range(3):
        naps.places[i, axis] = crowd.state[i, at.PLACE + axis]


@inline
def _has_changed(naps: Naps, parameters: Floats, i: int) -> bool:
    changed = False
    for column in range(parameters.shape[1]):
        changed |= parameters[i, column] != naps.parameters[i, column]
    return changed


@inline
def _outlook(logic: Logic, naps: Naps, state: Floats, parameters: Floats, both: Records) -> tuple[float, float]:
    """For how long one step is as good as many, and the most that the character's speed can be until then."""
    turn = int(state[at.TICK]) & 1
    ops, shares, speed, pace = both[turn, : int(state[at.OP_COUNTS + turn])], 0.0, 0.0, 1e-9
    # Turns add up exactly along one clip, but a blend of them depends on the steps in which it is taken.
    may_turn = len(ops) == 1 and logic.moves[at.X] * logic.moves[at.Z] * logic.moves[at.HEADING] > 0
    is_steady = state[at.SPRING_TIME] <= 0
    for trigger in logic.triggers:
        is_steady &= parameters[trigger] == 0
    for op in ops:
        shares += op["share"] if op["kind"] == at.SAMPLE else 0.0
    for op in ops:
        if op["kind"] == at.SAMPLE:
            node, duration = logic.nodes[op["node"]], logic.entries[op["index"]]["duration"]
            is_steady &= not naps.turns[op["index"]] or (may_turn and op["weight"] == 1)
            # A sync group hurries a clip most when the others' markers are no time apart.
            rate = abs(clocks.value_of(node, parameters)) * (shares / op["share"] if node["group"] >= 0 else 1.0)
            speed += op["share"] * rate * naps.top_speeds[op["index"]]
            if op["progress"] >= 0 and duration > 0:
                pace = max(pace, rate / duration)
    return _laps_left(logic, state, parameters) / pace - state[at.LAST_DT] if is_steady else 0.0, speed


@inline
def _laps_left(logic: Logic, state: Floats, parameters: Floats) -> float:
    """The least progress after which a machine may make a transition; 0 if one is in a fade."""
    left = math.inf
    for node in logic.nodes:
        if node["kind"] == at.MACHINE and state[node["slot"] + at.DEPTH]:
            if state[node["slot"] + at.DEPTH] > 1:
                return 0.0
            current = int(state[machines.fade_at(node, 0) + at.FADE_STATE])
            progress = state[logic.links[node["first_link"] + current]["slot"] + at.PROGRESS]
            for rule in logic.rules[node["first_rule"] : node["first_rule"] + node["rules"]]:
                if machines._is_open(logic, rule, current, math.inf, parameters):
                    left = min(left, rule["exit_time"] - progress)
    return left
