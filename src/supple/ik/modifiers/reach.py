"""The modifier that takes a hand, a foot or any other joint to a goal while a clip plays."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError
from supple.ik.chain import Chain
from supple.ik.modifiers import flips
from supple.ik.modifiers.aims import SHAPES, Aim, blank, end_point
from supple.ik.modifiers.arcs import usual_base
from supple.ik.modifiers.easing import Easing
from supple.ik.modifiers.signals import Signal, check_weights, signal
from supple.ik.modifiers.stretchy import Stretchy
from supple.ik.solving import solve
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats, checked, positive
from supple.model import Context, Pose, PoseBuffers, Skeleton
from supple.model.fields import set_fields
from supple.model.limits import Cone
from supple.model.modifier import State


class _Fitted(NamedTuple):
    chain: Chain
    method: str
    easing: Easing
    stretchy: Stretchy | None = None

    def solved(self, start: Pose, place: Floats, rotation: Floats | None, pole: Floats | None, softness: float) -> Pose:
        soft = softness if self.method == "two-bone" else None
        return solve(self.chain, place, rotation, method=self.method, start=start, pole=pole, softness=soft).pose


@dataclass(frozen=True, eq=False)
class Reach:
    """A modifier that takes a `joint` to a position, a rotation or both, in the world and within its limits.

    Each goal and weight may be a constant, keys `{seconds: value}` or a function of seconds, and each value one for all
    characters or one for each. A goal left as None is read from the state's array of that name, where NaN is none. The
    state's "weight" scales both weights; its "reached" and "error" (metres) tell how each step came out.

    Attributes:
        position: (3,) for the end point.
        rotation: (4,) the joint's orientation.
        weight: from 0 to 1, how far the joints turn from the animation to meet the position.
        rotation_weight: the same for the rotation; by default it is `weight`.
        pole: (3,) a point toward which the knee or elbow points; by default it is carried along from the animation.
        base: the highest joint to move; by default the top of its limb or spine, or a robot's root.
        method: as for `solve`; by default "two-bone" for a humanoid's hand or foot, and otherwise "dls".
        offset: (3,) the end point, in the joint's own space.
        softness: as for `solve`.
        stretch: the most times its length to which the limb grows to reach. It thins to keep its volume.
        tolerance: how near counts as reached, in lengths of the chain.
    """

    joint: str | int
    position: Signal | None = None
    rotation: Signal | None = None
    _: KW_ONLY
    weight: Signal | None = None
    rotation_weight: Signal | None = None
    pole: Signal | None = None
    base: str | int | None = None
    method: str | None = None
    offset: ArrayLike = (0, 0, 0)
    softness: float = 0.02
    stretch: float = 1.0
    tolerance: float = 0.01
    _signals: dict[str, Callable[[float], Floats]] = field(default_factory=dict, init=False, repr=False)
    _fitted: WeakKeyDictionary[Skeleton, _Fitted] = field(default_factory=WeakKeyDictionary, init=False, repr=False)

    def __post_init__(self) -> None:
        set_fields(self, offset=checked("offset", self.offset, (3,), np.float64))
        positive("tolerance", self.tolerance)
        if positive("stretch", self.stretch) < 1:
            raise InvalidValueError(f"stretch must be 1 or more, such as 1.3 to grow by 30%, not {self.stretch:g}")
        check_weights("softness", checked("softness", self.softness, (), np.float64))
        for name, shape in SHAPES.items():
            if (given := getattr(self, name)) is not None:
                self._signals[name] = signal(name, given, shape)
                if not shape and not callable(given):
                    for value in given.values() if isinstance(given, Mapping) else [given]:
                        check_weights(name, np.asarray(value))

    def bind(self, skeleton: Skeleton, count: int) -> State:
        """See `Modifier`."""
        return blank(count) | flips.blank(count, len(self._fitted_to(skeleton).easing.joints))

    def apply(self, state: State, buffers: PoseBuffers, context: Context) -> None:
        """See `Modifier`."""
        fitted, everyone = self._fitted_to(buffers.skeleton), Aim.read(self._signals, state, context.time)
        state["reached"][:], state["error"][:] = False, 0
        active, steered = everyone.active, ~np.isnan(everyone.pole[:, 0])
        flips.forget(state, np.flatnonzero(~active | context.teleported))
        for rows in (np.flatnonzero(active & steered), np.flatnonzero(active & ~steered)):
            if rows.size:
                aim = everyone.of(rows, context.placement[rows])
                animated = buffers.pose if len(rows) == len(active) else buffers.pose[rows]
                if fitted.stretchy:
                    ratios = fitted.stretchy.ratios(animated, aim, self.stretch, self.softness)
                    animated = fitted.stretchy.lengthened(animated, ratios)
                pose = self._reaching(fitted, animated, aim)
                if fitted.method == "two-bone" and not fitted.easing.loose:
                    pose = flips.eased(state, rows, fitted.easing, animated, pose, aim, fitted.chain, context)
                fitted.easing.write(pose, buffers, rows)
                near = self.tolerance * fitted.chain.reach
                state["reached"][rows], state["error"][rows] = aim.outcome(
                    pose, fitted.chain.joints[-1], self._offset, near
                )
                if fitted.stretchy:
                    fitted.stretchy.thin(pose, ratios, buffers, rows)

    @property
    def _offset(self) -> Floats:
        return np.asarray(self.offset)

    @property
    def _softness(self) -> float:
        """What is left to the solver. A limb with room to grow eases into being straight by growing."""
        return max(self.softness - (self.stretch - 1) / 4, 0.0)

    def _reaching(self, fitted: _Fitted, pose: Pose, aim: Aim) -> Pose:
        """First to the position by its weight; then, with the end point staying there, to the rotation by its own."""
        tip, there = fitted.chain.joints[-1], pose
        moving, turning = aim.weight[:, None] > 0, aim.rotation_weight[:, None] > 0
        position = np.where(moving, aim.position, 0)
        if moving.any():
            pole = None if np.isnan(aim.pole[0, 0]) else aim.pole
            there = fitted.solved(pose, position, None, pole, self._softness)
            pose = fitted.easing.between(pose, there, aim.weight)
        if not turning.any():
            return pose
        place, softness = end_point(pose, tip, self._offset), 0.0
        if self._offset.any():  # turning the hand may make up some of what the limb fell short by
            end, softness = end_point(there, tip, self._offset), self._softness
            most = 2 * vector.length(end - there.positions([tip])[:, 0]) + 3 * softness * fitted.chain.reach
            gain = np.minimum(vector.length(position - end), most) * aim.weight
            place = place + gain[:, None] * vector.normalize(position - end)
        there = fitted.solved(pose, place, np.where(turning, aim.rotation, quaternion.IDENTITY), None, softness)
        return fitted.easing.between(pose, there, aim.rotation_weight)

    def _fitted_to(self, skeleton: Skeleton) -> _Fitted:
        if skeleton not in self._fitted:
            tip = skeleton.index(self.joint)
            usual, is_limb = usual_base(skeleton, tip)
            base = usual if self.base is None else skeleton.index(self.base)
            chain = Chain(skeleton, tip, base, offset=self._offset)
            joints = [int(joint) for joint in chain.joints]
            loose = {low: high for high, low in pairwise(joints) if skeleton.parents[low] != high}
            mimics = [
                skeleton.index(n) for n, limit in skeleton.limits.items() if not isinstance(limit, Cone) and limit.mimic
            ]
            method = self.method or ("two-bone" if is_limb and base == usual else "dls")
            fitted = _Fitted(chain, method, Easing(chain.skeleton, [*joints, *sorted({*mimics} - {*joints})], loose))
            pole = None if self.pole is None else np.zeros(3)
            # What `solve` refuses is refused at once.
            fitted.solved(skeleton.rest, np.zeros(3), None, pole, self.softness)
            if self.stretch > 1:
                stretchy = Stretchy(chain, lambda rest, far: fitted.solved(rest, far, None, None, 0.0))
                fitted = fitted._replace(stretchy=stretchy)
            self._fitted[skeleton] = fitted
        return self._fitted[skeleton]
