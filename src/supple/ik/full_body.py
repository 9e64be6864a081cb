"""The modifier that has a whole figure reach for its goals while a clip plays."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from supple.errors import InvalidValueError
from supple.ik.aims import Aim, blank, end_point
from supple.ik.body import Body, Goal, solve_body
from supple.ik.easing import Easing
from supple.ik.energy import Energy
from supple.ik.reach import Reach, usual_base
from supple.ik.signals import check_weights
from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Floats
from supple.model import Context, Placement, Pose, PoseBuffers, Skeleton
from supple.model.fields import set_fields
from supple.model.modifier import State
from supple.model.roles import is_humanoid
from supple.model.shapes import Shape, packed
from supple.model.stance import pair

_ONSET = 0.15  # the weight by which limits and obstacles have come to act in full
_OFFSET_ROUNDS = 4


class _Fitted(NamedTuple):
    body: Body
    joints: list[int]
    pivots: list[int | None]  # the joint about which each goal swings as it is eased in
    easing: Easing


@dataclass(frozen=True, eq=False, init=False)
class FullBody:
    """A modifier that meets several `Reach` goals at once with the whole body, whose feet stay as they are animated.

    The state has a `Reach`'s arrays with a second axis for the goal, their weights as "goal_weight"; its "weight"
    (count,) scales them all, and its "reached" (count,) is for all of them together.

    Args:
        reaches: their joints, goals, weights, offsets and tolerances count; a tolerance is in lengths of a leg.
        pinned: joints that stay as they are animated; by default the feet that have no goal.
        balance: keep the centre of mass over the feet, or no further off than the animation has it.
        obstacles: shapes in the world that the body keeps out of.
        energy: as for `solve_body`.
        feet: as for `Body`.
    """

    reaches: tuple[Reach, ...]
    pinned: tuple[str | int, ...] | None
    balance: bool
    obstacles: tuple[Shape, ...]
    energy: Energy | None
    feet: tuple[str | int, ...] | None
    _fitted: WeakKeyDictionary[Skeleton, _Fitted]

    def __init__(
        self,
        *reaches: Reach,
        pinned: Iterable[str | int] | None = None,
        balance: bool = True,
        obstacles: Iterable[Shape] = (),
        energy: Energy | None = None,
        feet: Iterable[str | int] | None = None,
    ) -> None:
        if not reaches or not all(isinstance(reach, Reach) for reach in reaches):
            raise InvalidValueError("FullBody needs one Reach or more, as in FullBody(Reach('rightHand', (0, 1, 1)))")
        for name in ("pole", "base", "method"):
            if any(getattr(reach, name) is not None for reach in reaches):
                raise InvalidValueError(f"a Reach in a FullBody takes no {name}: all the joints are solved together")
        obstacles = tuple(obstacles) if isinstance(obstacles, Iterable) else (obstacles,)
        packed(obstacles)
        set_fields(self, reaches=reaches, pinned=_listed(pinned), feet=_listed(feet), balance=bool(balance))
        set_fields(self, obstacles=obstacles, energy=energy, _fitted=WeakKeyDictionary())

    def bind(self, skeleton: Skeleton, count: int) -> State:
        """See `Modifier`."""
        self._fitted_to(skeleton)
        state = blank(count, len(self.reaches))
        del state["pole"]
        return state | {"goal_weight": state["weight"], "weight": np.ones(count), "reached": np.zeros(count, bool)}

    def apply(self, state: State, buffers: PoseBuffers, context: Context) -> None:
        """See `Modifier`."""
        fitted = self._fitted_to(buffers.skeleton)
        for name in ("weight", "goal_weight"):
            check_weights(f"the state's {name}", state[name])
        aims = [Aim.read(reach._signals, _column(state, i), context.time) for i, reach in enumerate(self.reaches)]
        strongest = np.max([np.maximum(aim.weight, aim.rotation_weight) for aim in aims], axis=0)
        state["reached"][:], state["error"][:], rows = False, 0, np.flatnonzero(strongest)
        if not rows.size:
            return
        # All characters share the obstacles only in the world, so with any, that is where the poses are solved.
        pose, placement = buffers.pose[rows], context.placement[rows]
        animated = placement.carry(pose) if self.obstacles else pose
        aims = [aim.of(rows, Placement() if self.obstacles else placement) for aim in aims]
        onset = curves.smoothstep(strongest[rows], 0, _ONSET)
        pose = fitted.easing.between(animated, self._solved(fitted, animated, aims), onset)
        state["reached"][rows] = True
        for i, (reach, aim, joint) in enumerate(zip(self.reaches, aims, fitted.joints, strict=True)):
            reached, state["error"][rows, i] = aim.outcome(
                pose, joint, reach._offset, reach.tolerance * fitted.body._leg
            )
            state["reached"][rows] &= reached
        fitted.easing.write(placement.inverse().carry(pose) if self.obstacles else pose, buffers, rows)

    def _solved(self, fitted: _Fitted, animated: Pose, aims: list[Aim]) -> Pose:
        names, pose = animated.skeleton.names, animated
        ends = [
            _eased(animated, aim, joint, reach._offset, pivot, joint in fitted.body.feet)
            for reach, aim, joint, pivot in zip(self.reaches, aims, fitted.joints, fitted.pivots, strict=True)
        ]
        # The solver places joints. An end point that is off its joint is closed in on.
        for _ in range(_OFFSET_ROUNDS if any(reach._offset.any() for reach in self.reaches) else 1):
            goals = {}
            for reach, joint, end in zip(self.reaches, fitted.joints, ends, strict=True):
                position = end.position - end_point(pose, joint, reach._offset) + pose.positions([joint])[:, 0]
                goals[names[joint]] = Goal(
                    position, end.rotation, weight=end.weight, rotation_weight=end.rotation_weight
                )
            pose = solve_body(
                fitted.body,
                goals,
                start=pose,
                pinned=self.pinned,
                balance=self.balance,
                obstacles=self.obstacles,
                energy=self.energy,
            ).pose
        return pose

    def _fitted_to(self, skeleton: Skeleton) -> _Fitted:
        if skeleton not in self._fitted:
            body, joints = Body(skeleton, feet=self.feet), [skeleton.index(reach.joint) for reach in self.reaches]
            every = [*joints, *(skeleton.index(joint) for joint in self.pinned or ())]
            if twice := [joint for joint in every if every.count(joint) > 1]:
                raise InvalidValueError(f"joint {skeleton.names[twice[0]]!r} can have only one goal or pin")
            pivots = [usual_base(skeleton, joint)[0] for joint in joints]
            self._fitted[skeleton] = _Fitted(body, joints, pivots, Easing(body.skeleton, range(len(skeleton)), {}))
        return self._fitted[skeleton]


def _listed(joints: Iterable[str | int] | None) -> tuple[str | int, ...] | None:
    return None if joints is None else (joints,) if isinstance(joints, str | int) else tuple(joints)


def _column(state: State, goal: int) -> State:
    """One goal's arrays, as a `Reach` has them."""
    own = {name: state[name][:, goal] for name in ("position", "rotation", "rotation_weight")}
    return own | {
        "weight": state["weight"] * state["goal_weight"][:, goal],
        "pole": np.full_like(own["position"], np.nan),
    }


def _eased(pose: Pose, aim: Aim, joint: int, offset: Floats, pivot: int | None, is_foot: bool) -> Aim:
    """The goal part of the way from where `pose` has the joint. It pulls by its weight, but a foot always in full."""
    place, orientation = end_point(pose, joint, offset), pose.orientations([joint])[:, 0].astype(np.float64)
    position, share = np.where(aim.weight[:, None] > 0, aim.position, place), aim.weight[:, None]
    if pivot in (None, joint):
        position = place + share * (position - place)
    else:
        centre = pose.positions([pivot])[:, 0]
        position = centre + _on_arc(place - centre, position - centre, share, _facing(pose))
    rotation = np.where(aim.rotation_weight[:, None] > 0, aim.rotation, orientation)
    rotation = quaternion.slerp(orientation, rotation, aim.rotation_weight)
    pulls = (np.ones(len(place)),) * 2 if is_foot else (aim.weight, aim.rotation_weight)
    return Aim(position, rotation, aim.pole, *pulls)


def _on_arc(start: Floats, end: Floats, share: Floats, ahead: Floats) -> Floats:
    """A `share` (n, 1) of the way round from one vector to another. The wider the arc, the more it bows `ahead`."""
    a, b = vector.normalize(start), vector.normalize(end)
    bow = share * (1 - share) * (1 - vector.dot(a, b)[:, None]) ** 2 / 2
    radius = (1 - share) * vector.length(start)[:, None] + share * vector.length(end)[:, None]
    point: Floats = radius * vector.normalize((1 - share) * a + share * b + bow * ahead)
    return point


def _facing(pose: Pose) -> Floats:
    if not is_humanoid(pose.skeleton.humanoid):
        return vector.FORWARD
    hips = pose.positions(pair(pose.skeleton, "UpperLeg"))
    return vector.normalize(vector.cross(hips[:, 0] - hips[:, 1], vector.UP))
