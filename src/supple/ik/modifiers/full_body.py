"""The modifier that has a whole figure reach for its goals while a clip plays."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from supple.errors import InvalidValueError
from supple.ik.body import Body, Goal, solve_body
from supple.ik.energy import Energy
from supple.ik.iterative.work import Stride
from supple.ik.masses import centre_of_mass
from supple.ik.modifiers import strides
from supple.ik.modifiers.aims import Aim, blank, end_point
from supple.ik.modifiers.arcs import on_the_way
from supple.ik.modifiers.easing import Easing
from supple.ik.modifiers.reach import Reach
from supple.ik.modifiers.signals import check_weights
from supple.maths import curves
from supple.maths.arrays import Floats
from supple.model import Context, Placement, Pose, PoseBuffers, Skeleton
from supple.model.fields import set_fields
from supple.model.modifier import State
from supple.model.shapes import Shape, packed

_ONSET = 0.05  # the weight by which limits and obstacles have come to act in full
_OFFSET_ROUNDS = 4


class _Fitted(NamedTuple):
    body: Body
    joints: list[int]
    held: list[int]  # what is pinned, and the feet that have goals
    easing: Easing


@dataclass(frozen=True, eq=False, init=False)
class FullBody:
    """A modifier that meets several `Reach` goals at once with the whole body, whose feet stay as they are animated.

    The state has a `Reach`'s arrays with a second axis for the goal, their weights as "goal_weight"; its "weight"
    (count,) scales them all, and its "reached" (count,) is for all of them together.

    Args:
        reaches: their joints, goals, weights, offsets and tolerances count; a tolerance is in lengths of a leg.
        pinned: joints that stay as they are animated; by default the feet that have no goal.
        balance: keep the centre of mass over the feet, or no further off than the animation has it; and while
            the feet step, near to where the animation has it.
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
        if any(reach.stretch > 1 for reach in reaches):
            raise InvalidValueError("a Reach in a FullBody cannot stretch; run a stretchy Reach after the FullBody")
        obstacles = tuple(obstacles) if isinstance(obstacles, Iterable) else (obstacles,)
        packed(obstacles)
        set_fields(self, reaches=reaches, pinned=_listed(pinned), feet=_listed(feet), balance=bool(balance))
        set_fields(self, obstacles=obstacles, energy=energy, _fitted=WeakKeyDictionary())

    def bind(self, skeleton: Skeleton, count: int) -> State:
        """See `Modifier`."""
        state = blank(count, len(self.reaches)) | strides.blank(count, len(self._fitted_to(skeleton).body.feet))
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
        if self.balance and fitted.body.feet:
            strides.watch(state, buffers.pose.positions(fitted.body.feet) / fitted.body._leg, context)
        if not rows.size:
            return
        # All characters share the obstacles only in the world, so with any, that is where the poses are solved.
        pose, placement = buffers.pose[rows], context.placement[rows]
        animated = placement.carry(pose) if self.obstacles else pose
        aims = [aim.of(rows, Placement() if self.obstacles else placement) for aim in aims]
        striding = state["striding"][rows]
        balance = Stride(centre_of_mass(animated), striding) if striding.any() else self.balance
        solved = self._solved(fitted, animated, aims, strongest[rows], balance)
        pose = self._part_way(fitted, animated, solved, strongest[rows], balance)
        state["reached"][rows] = True
        for i, (reach, aim, joint) in enumerate(zip(self.reaches, aims, fitted.joints, strict=True)):
            reached, state["error"][rows, i] = aim.outcome(
                pose, joint, reach._offset, reach.tolerance * fitted.body._leg
            )
            state["reached"][rows] &= reached
        fitted.easing.write(placement.inverse().carry(pose) if self.obstacles else pose, buffers, rows)

    def _solved(
        self, fitted: _Fitted, animated: Pose, aims: list[Aim], strongest: Floats, balance: bool | Stride
    ) -> Pose:
        """With the goal of most weight met in full, and each other one by its share of that weight."""
        names, pose, ends = animated.skeleton.names, animated, []
        for reach, aim, joint in zip(self.reaches, aims, fitted.joints, strict=True):
            shares = aim._replace(weight=aim.weight / strongest, rotation_weight=aim.rotation_weight / strongest)
            pulls = (1.0, 1.0) if joint in fitted.body.feet else (shares.weight, shares.rotation_weight)
            ends.append((*on_the_way(animated, shares, joint, reach._offset), *pulls))
        # The solver places joints. An end point that is off its joint is closed in on.
        for _ in range(_OFFSET_ROUNDS if any(reach._offset.any() for reach in self.reaches) else 1):
            goals = {}
            for reach, joint, (place, rotation, pull, turn) in zip(self.reaches, fitted.joints, ends, strict=True):
                position = place - end_point(pose, joint, reach._offset) + pose.positions([joint])[:, 0]
                goals[names[joint]] = Goal(position, rotation, weight=pull, rotation_weight=turn)
            pose = self._met(fitted.body, goals, pose, self.pinned, balance)
        return pose

    def _part_way(self, fitted: _Fitted, animated: Pose, solved: Pose, weights: Floats, balance: bool | Stride) -> Pose:
        """Every joint turns evenly toward the `solved` pose. That would drag the feet, so they are then put right."""
        pose = fitted.easing.between(animated, solved, weights)
        if weights.min() == 1:
            return pose
        goals = {}
        for joint in fitted.held:
            place, orientation = solved.positions([joint])[:, 0], solved.orientations([joint])[:, 0]
            there = on_the_way(animated, Aim(place, orientation, place, weights, weights), joint, np.zeros(3))
            goals[pose.skeleton.names[joint]] = Goal(*there)
        pose = self._met(fitted.body, goals, pose, (), balance) if goals else pose
        return fitted.easing.between(animated, pose, curves.smoothstep(weights, 0, _ONSET))

    def _met(
        self,
        body: Body,
        goals: dict[str, Goal],
        start: Pose,
        pinned: tuple[str | int, ...] | None,
        balance: bool | Stride,
    ) -> Pose:
        obstacles, energy = self.obstacles, self.energy
        return solve_body(
            body, goals, start=start, pinned=pinned, balance=balance, obstacles=obstacles, energy=energy
        ).pose

    def _fitted_to(self, skeleton: Skeleton) -> _Fitted:
        if skeleton not in self._fitted:
            body, joints = Body(skeleton, feet=self.feet), [skeleton.index(reach.joint) for reach in self.reaches]
            every = [*joints, *(skeleton.index(joint) for joint in self.pinned or ())]
            if twice := [joint for joint in every if every.count(joint) > 1]:
                raise InvalidValueError(f"joint {skeleton.names[twice[0]]!r} can have only one goal or pin")
            feet = [foot for foot in body.feet if self.pinned is None or foot in joints]
            held = [*feet, *every[len(joints) :]]
            self._fitted[skeleton] = _Fitted(body, joints, held, Easing(body.skeleton, range(len(skeleton)), {}))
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
