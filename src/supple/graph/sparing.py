"""Running modifiers for some characters only, whom they see as a smaller crowd."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from supple.errors import InvalidValueError
from supple.graph.engine import Engine
from supple.maths.arrays import Ints
from supple.model import Context, Modifier, PoseBuffers
from supple.model.modifier import State


def modified(
    engine: Engine, modifiers: Sequence[tuple[Modifier, State]], context: Context, rows: Ints
) -> tuple[PoseBuffers, list[State]]:
    """Their poses (row,), and their rows of each state as the modifiers leave them. What is given is not changed."""
    try:
        return _run(engine, modifiers, context, rows)
    except InvalidValueError:
        pass  # a modifier whose arguments have a value for each character needs them all; any other error comes again
    buffers, states = _run(engine, modifiers, context, np.arange(len(context.teleported)))
    return PoseBuffers.of(buffers.pose[rows]), [_rows_of(state, rows) for state in states]


def _run(
    engine: Engine, modifiers: Sequence[tuple[Modifier, State]], context: Context, rows: Ints
) -> tuple[PoseBuffers, list[State]]:
    buffers, states = engine.poses_of(rows), [_rows_of(state, rows) for _, state in modifiers]
    placement = context.placement[rows]
    theirs = replace(context, placement=placement, contacts=context.contacts[rows], teleported=context.teleported[rows])
    for (modifier, _), state in zip(modifiers, states, strict=True):
        if len(rows):
            modifier.apply(state, buffers, theirs)
    return buffers, states


def _rows_of(state: State, rows: Ints) -> State:
    return {key: array[rows] for key, array in state.items()}
