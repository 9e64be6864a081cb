"""Driving a robot by a goal alone."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from supple.ik.modifiers.aims import Aim, blank, end_point
from supple.ik.modifiers.reach import Reach
from supple.ik.solving import solve
from supple.maths import quaternion
from supple.model import Character, Cone, Context, PoseBuffers, Skeleton
from supple.model.modifier import State


def is_driven(character: Character) -> bool:
    """Whether it is a mechanism with no clips, so that there is no animation for a `Reach` to start from."""
    skeleton = character.skeleton
    has_motors = any(not isinstance(limit, Cone) for limit in skeleton.limits.values())
    return has_motors and not character.clips and not skeleton.humanoid


@dataclass(frozen=True, eq=False)
class Servo:
    """A modifier that follows a `Reach`'s goal from where the last step left the joints, at no more than their speeds.

    It begins at its goal. As a weight falls, the goal goes back to where the end is with every joint mid-range.
    """

    reach: Reach

    def bind(self, skeleton: Skeleton, count: int) -> State:
        """See `Modifier`."""
        fitted = self.reach._fitted_to(skeleton)
        home, joints = fitted.chain.pose(), fitted.easing.joints
        held = {name: np.tile(getattr(home, name)[joints], (count, 1, 1)) for name in ("translations", "rotations")}
        return blank(count) | held

    def apply(self, state: State, buffers: PoseBuffers, context: Context) -> None:
        """See `Modifier`."""
        reach, everyone = self.reach, np.arange(len(buffers.rotations))
        chain, method, easing, _ = reach._fitted_to(buffers.skeleton)
        tip, home = chain.joints[-1], chain.pose()[None]
        aim = Aim.read(reach._signals, state, context.time).of(everyone, context.placement)
        parked = end_point(home, tip, reach._offset)
        positions = parked + aim.weight[:, None] * np.nan_to_num(aim.position - parked)
        rotations = None
        if (turning := aim.rotation_weight > 0).any():
            wanted = np.where(turning[:, None], aim.rotation, quaternion.IDENTITY)
            rotations = quaternion.slerp(home.orientations([tip])[:, 0], wanted, aim.rotation_weight)
        buffers.translations[:, easing.joints] = state["translations"]
        buffers.rotations[:, easing.joints] = state["rotations"]
        for rows, is_new in ((everyone[context.teleported], True), (everyone[~context.teleported], False)):
            if rows.size and (is_new or context.dt):
                goal = positions[rows], None if rotations is None else rotations[rows]
                start, dt = (None, None) if is_new else (buffers.pose[rows], context.dt)
                easing.write(solve(chain, *goal, method=method, start=start, dt=dt).pose, buffers, rows)
        state["translations"][:] = buffers.translations[:, easing.joints]
        state["rotations"][:] = buffers.rotations[:, easing.joints]
        state["reached"][:], state["error"][:] = aim.outcome(
            buffers.pose, tip, reach._offset, reach.tolerance * chain.reach
        )
