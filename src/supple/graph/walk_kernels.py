"""The walk through a compiled graph that gives one character its ops for a step. It visits only what has weight."""

from supple.graph import clock_kernels as clocks
from supple.graph import layout as at
from supple.graph import machine_kernels as machines
from supple.graph.layout import Logic, Record, Records
from supple.maths.arrays import Floats
from supple.maths.jit import inline, routine

_NO_WEIGHT = 1e-7


@routine
def walk(
    logic: Logic, state: Floats, parameters: Floats, dt: float, decides: bool, visits: Records, ops: Records
) -> tuple[int, float]:
    """Move a character's clocks on by `dt`, and write its `ops`. If it `decides`, transitions and jumps are made.

    Gives the number of ops, and the seconds over which to inertialize, or 0.
    """
    waiting, count, inertia = _push(visits, 0, 0, 1.0, 1.0, state[at.TOP + at.CLOCK], True, at.TOP), 0, 0.0
    sought = state[at.TICK] == 0 and state[at.TOP + at.CLOCK] > 0
    state[at.TOP + at.CLOCK] += dt
    while waiting:
        waiting -= 1
        visit, op = visits[waiting], ops[count]
        index, weight, share, clock = visit["node"], visit["weight"], visit["share"], visit["clock"]
        loud, progress = visit["loud"] > 0, visit["progress"]
        op["weight"], op["share"], op["node"], op["loud"], op["progress"] = weight, share, index, loud, progress
        if index < 0:
            op["kind"], op["index"] = visit["kind"], visit["index"]
            count += 1
            continue
        node = logic.nodes[index]
        if node["kind"] == at.PLAY:
            _play(logic, node, state, parameters, clock, dt, op)
            count += 1
        elif node["kind"] == at.MATCH:
            inertia = max(inertia, _match(node, state, dt, op))
            count += 1
        elif node["kind"] == at.BLEND:
            waiting = _blend(logic, node, parameters, visits, waiting)
        elif node["kind"] == at.MACHINE:
            machines.start(logic, node, state, clock)
            if decides:
                inertia = max(inertia, machines.decide(logic, node, state, parameters))
            waiting = _states(logic, node, state, dt, visits, waiting)
        elif node["kind"] != at.EMPTY:
            waiting = _layer(logic, node, parameters, visits, waiting)
        elif progress >= 0:  # no motion takes no time
            state[progress + at.PROGRESS] += 1
    clocks.keep_in_step(logic, state, parameters, ops[:count], dt)
    for op in ops[:count]:
        if op["kind"] == at.SAMPLE and op["progress"] >= 0:
            duration, slot, start = logic.entries[op["index"]]["duration"], op["progress"] + at.PROGRESS, op["start"]
            if sought and logic.nodes[op["node"]]["kind"] == at.PLAY:  # what a seek skipped counts as played
                state[slot], start = 0, 0.0
            state[slot] += abs(op["end"] - start) / duration if duration > 0 else 1.0
    return count, inertia


@inline
def _push(
    visits: Records, top: int, node: int, weight: float, share: float, clock: float, loud: bool, progress: int
) -> int:
    visit = visits[top]
    visit["node"], visit["weight"], visit["share"], visit["clock"] = node, weight, share, clock
    visit["loud"], visit["progress"] = loud, progress
    return top + 1


@inline
def _push_op(visits: Records, top: int, kind: int, index: int, weight: float) -> int:
    visit = visits[top]
    visit["node"], visit["kind"], visit["index"], visit["weight"] = -1, kind, index, weight
    return top + 1


@inline
def _play(logic: Logic, node: Record, state: Floats, parameters: Floats, clock: float, dt: float, op: Record) -> None:
    speed, slot = clocks.value_of(node, parameters), node["slot"]
    start = clock * speed
    if node["parameter"] >= 0:
        start = state[slot + at.OWN_TIME] if state[slot + at.STARTED] else start
        entry = logic.entries[node["index"]]
        if speed and not entry["loops"]:  # one that is held at an end turns back at once
            start = max(start, 0.0) if speed > 0 else min(start, entry["duration"])
        state[slot + at.OWN_TIME], state[slot + at.STARTED] = start + dt * speed, 1
    op["kind"], op["index"], op["start"] = at.SAMPLE, node["index"], start
    op["end"] = start + dt * speed if node["parameter"] >= 0 else (clock + dt) * speed


@inline
def _match(node: Record, state: Floats, dt: float, op: Record) -> float:
    slot, inertia = node["slot"], 0.0
    if state[slot + at.JUMP_ENTRY]:
        state[slot + at.MATCH_ENTRY], state[slot + at.MATCH_TIME] = (
            state[slot + at.JUMP_ENTRY] - 1,
            state[slot + at.JUMP_TIME],
        )
        state[slot + at.JUMP_ENTRY], inertia = 0, node["value"]
    op["kind"], op["index"], op["start"] = (
        at.SAMPLE,
        node["index"] + int(state[slot + at.MATCH_ENTRY]),
        state[slot + at.MATCH_TIME],
    )
    state[slot + at.MATCH_TIME] += dt
    op["end"] = state[slot + at.MATCH_TIME]
    return inertia


@inline
def _blend(logic: Logic, node: Record, parameters: Floats, visits: Records, top: int) -> int:
    """Gradient bands: a sample's weight falls to 0 toward each other one. On a line, that is linear interpolation."""
    visit = visits[top]
    weight, share, clock, loud, progress = (
        visit["weight"],
        visit["share"],
        visit["clock"],
        visit["loud"],
        visit["progress"],
    )
    x = parameters[node["parameter"]]
    y = parameters[node["second_parameter"]] if node["second_parameter"] >= 0 else 0.0
    samples, first, total, heaviest = (
        logic.links[node["first_link"] : node["first_link"] + node["links"]],
        top,
        0.0,
        top,
    )
    for sample in samples:
        band = 1.0
        for other in samples:
            dx, dy = other["x"] - sample["x"], other["y"] - sample["y"]
            if dx or dy:
                band = min(band, 1 - ((x - sample["x"]) * dx + (y - sample["y"]) * dy) / (dx * dx + dy * dy))
        if band > _NO_WEIGHT:
            top, total = _push(visits, top, sample["node"], band, band, clock, False, -1), total + band
            heaviest = top - 1 if band > visits[heaviest]["weight"] else heaviest
    for i in range(first, top):
        visits[i]["weight"] *= weight / total
        visits[i]["share"] *= share / total
    visits[heaviest]["loud"], visits[heaviest]["progress"] = loud, progress
    return top


@inline
def _states(logic: Logic, node: Record, state: Floats, dt: float, visits: Records, top: int) -> int:
    visit = visits[top]
    weight, share, loud, progress = visit["weight"], visit["share"], visit["loud"] > 0, visit["progress"]
    depth = machines.advance(node, state, dt)
    heard = depth - 1
    if heard and logic.nodes[_link_at(logic, node, state, heard)["node"]]["kind"] == at.EMPTY:
        heard -= 1  # a shot's last events come while it fades out
    for level in range(depth):
        own = machines.weight_of(node, state, depth, level)
        if own < 0:
            continue
        link = _link_at(logic, node, state, level)
        slot, fires = link["slot"], loud & (level == heard)
        if own > 0:
            top = _push(visits, top, link["node"], weight * own, share * own, state[slot + at.CLOCK], fires, slot)
        state[slot + at.CLOCK] += dt
        if level == depth - 1 and progress >= 0:  # a state that holds a machine is as far on as that machine's state
            state[progress + at.PROGRESS] = state[slot + at.PROGRESS]
    return top


@inline
def _link_at(logic: Logic, machine: Record, state: Floats, level: int) -> Record:
    return logic.links[machine["first_link"] + int(state[machines.fade_at(machine, level) + at.FADE_STATE])]


@inline
def _layer(logic: Logic, node: Record, parameters: Floats, visits: Records, top: int) -> int:
    visit = visits[top]
    weight, share, clock, loud, progress = (
        visit["weight"],
        visit["share"],
        visit["clock"],
        visit["loud"] > 0,
        visit["progress"],
    )
    base, overlay = logic.links[node["first_link"]]["node"], logic.links[node["first_link"] + 1]["node"]
    amount = min(clocks.value_of(node, parameters), 1.0)
    if amount <= 0:
        return _push(visits, top, base, weight, share, clock, loud, progress)
    top = _push_op(visits, top, at.CLOSE, 0, weight)  # in reverse, since this is a stack
    top = _push_op(visits, top, node["kind"], node["index"], amount)
    top = _push(visits, top, overlay, 1.0, share * amount, clock, loud, -1)
    top = _push_op(visits, top, at.OPEN, 0, 0.0)
    top = _push(visits, top, base, 1.0, share, clock, loud, progress)
    return _push_op(visits, top, at.OPEN, 0, 0.0)
