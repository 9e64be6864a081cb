"""State machines.

A machine keeps a stack of fades. Each fades its state in over whatever those below it go on doing, so a transition
that interrupts another keeps the pose and its velocity continuous.
"""

from supple.graph import layout as at
from supple.graph.layout import Logic, Record
from supple.maths.arrays import Floats
from supple.maths.jit import inline

WAITING = 2.0  # a trigger with this value outlives the step


@inline
def fade_at(machine: Record, level: int) -> int:
    slot: int = machine["slot"] + at.FADES + level * at.FADE_SLOTS
    return slot


@inline
def start(logic: Logic, machine: Record, state: Floats, clock: float) -> None:
    """Put a machine that has not yet run into its first state, at its parent's `clock`; or into a requested one."""
    if not state[machine["slot"] + at.DEPTH]:
        resume = int(state[machine["slot"] + at.RESUME])
        if state[machine["slot"] + at.REQUEST]:
            resume, clock = int(state[machine["slot"] + at.REQUEST]), 0.0
            state[machine["slot"] + at.REQUEST] = 0
        first = resume - 1 if resume else machine["index"]
        state[machine["slot"] + at.DEPTH], state[fade_at(machine, 0) + at.FADE_STATE] = 1, first
        state[logic.links[machine["first_link"] + first]["slot"] + at.CLOCK] = clock


@inline
def decide(logic: Logic, machine: Record, state: Floats, parameters: Floats) -> float:
    """Take a request, or else the first transition that is open. Gives the seconds to inertialize over, or 0."""
    slot = machine["slot"]
    current = int(state[fade_at(machine, int(state[slot + at.DEPTH]) - 1) + at.FADE_STATE])
    target, duration, inertial = (
        int(state[slot + at.REQUEST]) - 1,
        state[slot + at.REQUEST_DURATION],
        state[slot + at.REQUEST_INERTIAL] > 0,
    )
    state[slot + at.REQUEST] = 0
    progress = state[logic.links[machine["first_link"] + current]["slot"] + at.PROGRESS]
    for i in range(machine["first_rule"], machine["first_rule"] + machine["rules"]):
        rule = logic.rules[i]
        if target < 0 and _is_open(logic, rule, current, progress, parameters):
            target, duration, inertial = rule["target"], rule["duration"], rule["inertial"] > 0
    return _enter(logic, machine, state, target, duration, inertial) if target >= 0 else 0.0


@inline
def _is_open(logic: Logic, rule: Record, current: int, progress: float, parameters: Floats) -> bool:
    triggered = rule["trigger"] >= 0
    from_any = rule["source"] < 0 and (rule["target"] != current or triggered)
    if not (rule["source"] == current or from_any) or (triggered and not parameters[rule["trigger"]]):
        return False
    for i in range(rule["first_condition"], rule["first_condition"] + rule["conditions"]):
        condition = logic.conditions[i]
        value, bound = parameters[condition["parameter"]], condition["value"]
        if not (condition["below"] if value < bound else condition["above"] if value > bound else condition["equal"]):
            return False
    if progress < rule["exit_time"] - 1e-9:
        if triggered:
            parameters[rule["trigger"]] = WAITING
        return False
    return True


@inline
def _enter(logic: Logic, machine: Record, state: Floats, target: int, duration: float, inertial: bool) -> float:
    link, depth, showing = logic.links[machine["first_link"] + target], int(state[machine["slot"] + at.DEPTH]), -1
    for level in range(depth):
        if state[fade_at(machine, level) + at.FADE_STATE] == target:
            showing = level
    # A state has one clock, so it cannot fade over itself from its start.
    restarts = showing == depth - 1 or (showing >= 0 and link["restarts"] > 0)
    cuts = inertial or restarts or depth == at.MOST_FADES or duration <= 0
    if cuts or showing < 0:
        _reset(logic, link, state)
    state[link["slot"] + at.PROGRESS] = 0
    depth = 0 if cuts else depth
    fade = fade_at(machine, depth)
    state[fade + at.FADE_STATE], state[fade + at.FADE_TIME], state[fade + at.FADE_DURATION] = target, 0, duration
    state[machine["slot"] + at.DEPTH] = depth + 1
    return duration if cuts else 0.0


@inline
def _reset(logic: Logic, link: Record, state: Floats) -> None:
    """Put a state back to its start, but for what has been requested of the machines within it."""
    first = link["slot"]
    for i in range(link["node"], len(logic.nodes)):
        request = logic.nodes[i]["slot"] + at.REQUEST
        if logic.nodes[i]["kind"] == at.MACHINE and first <= request < link["end"]:
            for slot in range(first, request):
                state[slot] = 0
            first = request + 1
    for slot in range(first, link["end"]):
        state[slot] = 0


@inline
def advance(machine: Record, state: Floats, dt: float) -> int:
    """Move the fades on, and drop those under one that has ended. Gives how many are left."""
    depth, hidden = int(state[machine["slot"] + at.DEPTH]), 0
    for level in range(1, depth):
        fade = fade_at(machine, level)
        state[fade + at.FADE_TIME] += dt
        if state[fade + at.FADE_TIME] >= state[fade + at.FADE_DURATION]:
            hidden = level
    if hidden:
        for slot in range(fade_at(machine, 0), fade_at(machine, depth - hidden)):
            state[slot] = state[slot + hidden * at.FADE_SLOTS]
    state[machine["slot"] + at.DEPTH] = depth - hidden
    return depth - hidden


@inline
def weight_of(machine: Record, state: Floats, depth: int, level: int) -> float:
    """The weight of the state at this level of the stack, all told; -1 if a higher level has the same state."""
    own, left, weight = state[fade_at(machine, level) + at.FADE_STATE], 1.0, 0.0
    for other in range(depth - 1, -1, -1):
        fade = fade_at(machine, other)
        share = state[fade + at.FADE_TIME] / state[fade + at.FADE_DURATION] if other else 1.0
        share = share * share * (3 - 2 * share)
        if state[fade + at.FADE_STATE] == own:
            if other > level:
                return -1.0
            weight += left * share
        left *= 1 - share
    return weight
