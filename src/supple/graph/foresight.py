"""What some characters will do if nothing disturbs them, found by stepping a copy of their state."""

from typing import NamedTuple

import numpy as np

from supple.graph import layout as at
from supple.graph.engine import Engine
from supple.maths.arrays import Floats, Ints
from supple.model import Pose, PoseBuffers
from supple.model.fields import trusted


class Future(NamedTuple):
    """Of characters who each take their own number of steps. One that has finished stays where it is.

    Attributes:
        places: (row, step + 1, 4) x, y, z and heading, from the present on.
        contacts: (row, step, 2) after each step.
        poses: (2, row) after each one's last step but one, and after its last.
    """

    places: Floats
    contacts: Floats
    poses: Pose


def foresee(engine: Engine, rows: Ints, steps: Ints, dt: float) -> Future:
    """The next `steps` (row,) of `dt` seconds, which are 2 or more and sorted from the most to the fewest."""
    crowd = at.Crowd._make([*(array[rows] for array in engine.crowd[:-1]), engine.crowd.matrices[:0]])
    logic = engine.logic._replace(moves=np.ones(4))  # whoever owns the other axes is taken to follow the travel
    ghost, count, most = trusted(Engine, **vars(engine) | {"logic": logic}), len(rows), int(steps[0])
    buffers = PoseBuffers.of(engine.skeleton.rest[None][np.zeros((2, count), int)])
    arrays = buffers.translations, buffers.rotations, buffers.scales, buffers.weights
    seen = np.empty((most + 1, count, at.CONTACTS + 2))
    seen[0] = crowd.state[:, : at.CONTACTS + 2]
    going = np.searchsorted(-steps, -np.arange(most + 2)).tolist()  # how many take more than so many steps

    def choose(first: int, end: int) -> None:
        ghost.crowd = at.Crowd(*(array[first:end] for array in crowd))

    for step in range(most):
        choose(0, going[step])
        ghost.step(dt, False)
        seen[step + 1] = crowd.state[:, : at.CONTACTS + 2]
        for which, (first, end) in enumerate([(going[step + 2], going[step + 1]), (going[step + 1], going[step])]):
            if first < end:
                choose(first, end)
                ghost.write_poses(PoseBuffers(engine.skeleton, *(array[which, first:end] for array in arrays)))
    seen = seen.swapaxes(0, 1)
    return Future(seen[..., at.PLACE : at.PLACE + 4], seen[:, 1:, at.CONTACTS :], Pose(engine.skeleton, *arrays))
