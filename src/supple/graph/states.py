"""The states of a crowd's machines, seen and steered from outside the kernels. `state` is `Crowd.state`."""

from collections.abc import Sequence

import numpy as np

from supple.errors import unknown_name
from supple.graph import layout as at
from supple.graph.compiler import Machine
from supple.maths.arrays import Floats, Ints


def current(state: Floats, machine: Machine) -> Ints:
    """(count,): the index of the state that each is in, or is fading to."""
    node, slot = machine.node, machine.slot
    depth, resume = state[:, slot + at.DEPTH].astype(int), state[:, slot + at.RESUME].astype(int)
    top = state[np.arange(len(state)), slot + at.FADES + np.maximum(depth - 1, 0) * at.FADE_SLOTS].astype(int)
    start = 0 if node.start is None else list(node.states).index(node.start)
    return np.where(depth > 0, top, np.where(resume > 0, resume - 1, start))


def coming(state: Floats, machine: Machine) -> Ints:
    """(count,): as `current`, once the next step has taken the requests."""
    requests = state[:, machine.slot + at.REQUEST].astype(int)
    return np.where(requests > 0, requests - 1, current(state, machine))


def request(
    state: Floats, machines: Sequence[Machine], name: object, rows: Ints, fade: float, inertial: bool, again: bool
) -> None:
    """Send `rows` to the first state of that `name`. Those who are there carry on, unless they are to start `again`."""
    holder = next((machine for machine in machines if name in list(machine.node.states)), None)
    if holder is None:
        raise unknown_name("state", name, dict.fromkeys(other for machine in machines for other in machine.node.states))
    way = dict([*holder.within, (holder.slot, list(holder.node.states).index(str(name)))])
    enters = np.zeros(len(rows), bool)
    for machine in sorted(machines, key=lambda machine: machine.slot):
        slot = machine.slot
        if slot in way:
            enters |= (current(state, machine)[rows] != way[slot]) | (again and machine is holder)
            state[rows, slot + at.REQUEST] = enters * (way[slot] + 1)
            state[rows, slot + at.REQUEST_INERTIAL] = inertial
            state[rows, slot + at.REQUEST_DURATION] = fade
        elif any(way.get(outer, index) != index for outer, index in machine.within):
            state[rows, slot + at.REQUEST] = 0  # an earlier request, which this one overrules
