"""Full-body inverse kinematics: many goals at once, with a free root."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError
from supple.ik.batch import Batch, points, time_step, turns
from supple.ik.chain import thickness_of
from supple.ik.energy import Energy
from supple.ik.iterative import linkage as linking
from supple.ik.iterative import work
from supple.ik.iterative.mechanism import Mechanism
from supple.ik.muscles.anatomical import skeleton_of
from supple.ik.result import Result
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats, finite, positive, whole
from supple.model import Character, Pose, Skeleton
from supple.model.roles import ARM, LEG, SIDES, SPINE, is_humanoid
from supple.model.shapes import Shape

# The arms go first, then the knees and the back, as a person's do.
_STIFFNESS = {"UpperArm": 0.35, "LowerArm": 0.25, "Hand": 2, "Shoulder": 8, "UpperLeg": 1, "LowerLeg": 0.7, "Foot": 1}
_ROLES = {side + part: _STIFFNESS[part] for side in SIDES for part in (*ARM, *LEG[:3])} | {"neck": 4, "head": 3}
_SPINE, _ROOT = 4.0, 6.0  # the first is for the whole spine, however many joints share it
_ITERATIONS = 120, 30  # from a pose, and from an earlier result
# In legs:
_TOLERANCE, _FOOTING, _MID_FOOT = 1e-3, 0.05, 0.06


@dataclass(frozen=True, eq=False)
class Goal:
    """Where a joint should be, in model space. Each part may be a batch.

    Attributes:
        position: (..., 3), or None for a rotation alone.
        rotation: (..., 4), or None.
        weight: (...) how hard the position pulls. Where goals conflict the heavier wins, and 0 is not at all.
        rotation_weight: (...) the same for the rotation.
    """

    position: ArrayLike | None = None
    rotation: ArrayLike | None = None
    _: KW_ONLY
    weight: ArrayLike = 1.0
    rotation_weight: ArrayLike = 1.0


class Body:
    """A whole figure, whose root is free.

    Args:
        feet: the joints on which it stands; a humanoid's own by default.
        thickness: the radius of the bones, as obstacles meet them; 3% of a leg by default.

    Attributes:
        skeleton: with the limits that hold, as a `Chain`'s.
        feet: their indices.
    """

    def __init__(
        self, skeleton: Skeleton | Character, *, feet: Iterable[str | int] | None = None, thickness: float | None = None
    ) -> None:
        self.skeleton = skeleton = linking.with_usual_limits(skeleton_of(skeleton))
        self._roles = {role: skeleton.index(name) for role, name in skeleton.humanoid.items()}
        self._roles = self._roles if is_humanoid(self._roles) else {}
        usual = [self._roles[f"{side}Foot"] for side in SIDES if self._roles]
        self.feet = tuple(usual if feet is None else _indices(skeleton, feet))
        self._above, self._places = linking.carriers(skeleton), skeleton.rest.positions().astype(np.float64)
        self._leg = self._size() or 1.0
        self._thickness = thickness_of(thickness, self._leg)
        self._mechanisms: dict[tuple[tuple[int, ...], ...], Mechanism] = {}

    def __repr__(self) -> str:
        return f"<Body: {len(self.skeleton)} joints, {len(self.feet)} feet>"

    def _mechanism(self, goals: tuple[int, ...], pinned: tuple[int, ...]) -> Mechanism:
        if (goals, pinned) not in self._mechanisms:
            joints, stiffness = self._moving((*goals, *pinned))
            ends = [
                {"joint": joint, "pinned": joint in pinned, "supports": joint in self.feet, "sole": self._sole(joint)}
                for joint in (*goals, *pinned)
            ]
            linkage = linking.build(self.skeleton, joints, ends, self._leg, self._thickness, free_root=True)
            own = np.array([stiffness.get(joint, 1.0) for joint in linkage.links["joint"].tolist()])
            self._mechanisms[goals, pinned] = Mechanism(self.skeleton, linkage, own)
        return self._mechanisms[goals, pinned]

    def _moving(self, ends: Iterable[int]) -> tuple[list[int], dict[int, float]]:
        """The joints that move, from the root down, and the stiffness of some."""
        stiffness = {joint: _ROLES[role] for role, joint in self._roles.items() if role in _ROLES}
        lines = [linking.line(self._above, joint) for joint in (*stiffness, *self.feet, *ends)]
        shared = [joint for joint in lines[0] if all(joint in line for line in lines)]
        if not shared:
            raise InvalidValueError("the goals and the feet of a body must all hang from one root")
        spine = set()
        if self._roles:
            # A limb's twist bones ride along, but every joint of the back bends.
            spine = {self._roles[role] for role in ("hips", *SPINE) if role in self._roles}
            spine = {j for top in spine for j in linking.line(self._above, top)}.difference(shared)
            between = {j for joint in stiffness for j in linking.line(self._above, joint)}
            riding = between - {*stiffness, *spine, shared[-1]}
            lines = [[joint for joint in line if joint not in riding] for line in lines]
        joints = list(dict.fromkeys(joint for line in lines for joint in line if joint not in shared[:-1]))
        return joints, stiffness | dict.fromkeys(spine, _SPINE * len(spine)) | {shared[-1]: _ROOT}

    def _size(self) -> float:
        if self._roles:
            bones = np.diff(self._places[[self._roles["left" + part] for part in LEG[:3]]], axis=0)
            return float(vector.length(bones).sum())
        return float(np.ptp(self._places, axis=0).max() / 2)

    def _sole(self, foot: int) -> Floats:
        """From the ankle to the middle of the sole, in the foot's axes."""
        if not self._roles:
            return np.zeros(3)
        left, right = (self._places[self._roles[f"{side}UpperLeg"]] for side in SIDES)
        ahead = vector.normalize(vector.cross(left - right, vector.UP)) * _MID_FOOT * self._leg
        return quaternion.rotate(quaternion.inverse(self.skeleton.rest.orientations([foot])[0]), ahead)


def solve_body(
    body: Body,
    goals: Mapping[str, Goal | ArrayLike],
    *,
    start: Pose | Result | None = None,
    pinned: Iterable[str | int] | None = None,
    balance: bool | work.Stride = True,
    follow: bool = False,
    dt: float | None = None,
    obstacles: Iterable[Shape] = (),
    energy: Energy | None = None,
    tolerance: float | None = None,
    angle_tolerance: float = math.radians(0.1),
    iterations: int | None = None,
    threads: int | None = None,
) -> Result:
    """The pose nearest to `start` that meets `goals`, which are by joint or role; each a `Goal` or a position.

    Args:
        start: a pose, or an earlier result to go on from; the rest pose by default.
        pinned: joints that stay as they are at the start, whatever the goals; by default the feet that have none.
        balance: keep the centre of mass over the feet that bear weight, or no further off than it starts.
        tolerance: metres within which a goal is reached; a thousandth of a leg by default.

    The rest is as for `solve`.
    """
    if not isinstance(body, Body):
        raise InvalidValueError(f"solve_body needs an ik.Body(skeleton), not {body!r}")
    if not isinstance(goals, Mapping) or not goals:
        raise InvalidValueError(f"give goals by joint, as in {{'rightHand': (0, 1, 1)}}, not {goals!r}")
    joints = _indices(body.skeleton, goals)
    pins = [foot for foot in body.feet if foot not in joints] if pinned is None else _indices(body.skeleton, pinned)
    if len({*joints, *pins}) < len(joints) + len(pins):
        twice = next(joint for joint in (*joints, *pins) if (*joints, *pins).count(joint) > 1)
        raise InvalidValueError(f"joint {body.skeleton.names[twice]!r} can have only one goal or pin")
    fields = [_fields(name, goal) for name, goal in goals.items()]
    shapes = {
        f"the {field} of {name!r}": array.shape[: array.ndim - work.GOAL[field].ndim]
        for name, own in zip(goals, fields, strict=True)
        for field, array in own.items()
    }
    mechanism, start = body._mechanism(tuple(joints), tuple(pins)), body.skeleton.rest if start is None else start
    batch = Batch.of(mechanism, shapes, start, energy=energy or _NO_EFFORT, obstacles=obstacles, follow=follow)
    records = np.zeros((*batch.shape, len(joints) + len(pins)), work.GOAL)
    records["weight"][..., len(joints) :] = records["rotation_weight"][..., len(joints) :] = 1
    for i, given in enumerate(fields):
        for field, array in given.items():
            records[..., i][field] = array
    own = records[..., : len(joints)]  # only ratios count above 1, so that no goal can outpull a pin
    heaviest = np.maximum(own["weight"], own["rotation_weight"]).max(-1, keepdims=True, initial=1)
    own["weight"] /= heaviest
    own["rotation_weight"] /= heaviest
    settings = work.Settings(
        work.BODY,
        _ITERATIONS[batch.values is not None] if iterations is None else whole("iterations", iterations, 0, 1_000_000),
        _TOLERANCE * body._leg if tolerance is None else positive("tolerance", tolerance),
        positive("angle_tolerance", angle_tolerance),
        dt=time_step(dt),
        footing=_FOOTING * body._leg if balance else -1.0,
    )
    return batch.solved(records, settings, threads, stride=balance if isinstance(balance, work.Stride) else None)


_NO_EFFORT = Energy()


def _indices(skeleton: Skeleton, joints: Iterable[str | int]) -> list[int]:
    return [skeleton.index(joint) for joint in ([joints] if isinstance(joints, str | int) else joints)]


def _fields(name: str, given: Goal | ArrayLike) -> dict[str, Floats]:
    """Those of a `work.GOAL` that are not zero."""
    goal, fields = given if isinstance(given, Goal) else Goal(given), {}
    if goal.position is None and goal.rotation is None:
        raise InvalidValueError(f"the goal of {name!r} needs a position, a rotation or both")
    if goal.position is not None:
        fields["position"], fields["weight"] = points(f"the goal of {name!r}", goal.position), _weight(goal.weight)
    if goal.rotation is not None:
        fields["rotation"] = turns(f"the rotation of {name!r}", goal.rotation)
        fields["rotation_weight"] = _weight(goal.rotation_weight)
    return fields


def _weight(given: ArrayLike) -> Floats:
    if type(given) in (int, float) and given == 1:
        return np.ones(())
    weight = finite("a goal's weight", given, np.float64)
    if weight.size and not 0 <= weight.min() <= weight.max() <= 1e4:
        raise InvalidValueError(f"a goal's weight must be from 0 to 10,000, not {weight.min():g} to {weight.max():g}")
    return weight
