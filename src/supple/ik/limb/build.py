"""Reading a chain as a limb: which three joints turn, about what, and how far."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from supple.errors import InvalidValueError
from supple.ik.limb.kernels import Build, Marks
from supple.ik.limb.socket_kernels import NARROWEST, Socket
from supple.maths import quaternion, transform, vector
from supple.maths.arrays import Floats, Ints, frozen
from supple.maths.kernels import Vec
from supple.model import Skeleton
from supple.model.anatomy import ARMS, LEGS
from supple.model.limits import Cone, Hinge, Limit, Slider

if TYPE_CHECKING:
    from supple.ik.chain import Chain

_FREE = Cone((1, 0, 0), -math.pi, math.pi, math.pi)
_BOTH_WAYS = math.radians(45)  # a joint that folds less than this past straight only hyperextends
_CLEAR_BEND = 0.15  # the sine of a bend that overrules the rest pose's
_ANY_BEND = 1e-3
_CACHE_LINE = 16  # floats

_LIMBS: WeakKeyDictionary[Chain, Limb] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Limb:
    """A chain as the kernel takes it.

    Attributes:
        joints: the root, the middle joint and the tip.
        line: the joints from the top of the skeleton to the tip.
        signs: (line, 4) what mirroring scales do to the rotation of each. `mirroring` (3, 4) has those of `joints`.
        riders: the limits of the joints between the three.
        loose: whether the tip hangs from something else than the joint before it.
        end: (3,) where the tip is at rest, in the space of the joint before it.
    """

    build: Build
    joints: list[int]
    line: Ints
    signs: Floats
    marks: Marks
    mirroring: Floats
    riders: dict[int, Limit]
    loose: bool
    end: Floats


def limb_of(chain: Chain) -> Limb:
    """It refuses a chain that is no limb."""
    if chain not in _LIMBS:
        _LIMBS[chain] = _measured(chain.skeleton, [int(joint) for joint in chain.joints], np.array(chain.offset))
    return _LIMBS[chain]


def _measured(skeleton: Skeleton, joints: list[int], offset: Floats) -> Limb:
    limits = {joint: skeleton.limits[name] for joint in joints if (name := skeleton.names[joint]) in skeleton.limits}
    three = root, middle, tip = [joints[0], _middle(skeleton, joints, limits), joints[-1]]
    line, loose = [*reversed(skeleton.ancestors(root)), *joints], bool(skeleton.parents[tip] != joints[-2])
    signs = skeleton._mirroring[line].astype(np.float64)
    if loose:
        signs[-1] = 1
        limits.pop(tip, None)
    mirroring = signs[[line.index(joint) for joint in three]]

    # The bones at rest, each in the own axes of the joints at its ends, as their limits' axes are.
    places, axes = (
        skeleton.rest.positions(three).astype(np.float64),
        quaternion.inverse(skeleton.rest.orientations(three)),
    )
    upper, lower = np.diff(places, axis=0)
    above, below = quaternion.rotate(axes[1], vector.normalize(np.array([upper, lower]))) * mirroring[1, :3]
    bend = vector.cross(above, below)
    bent = bool(vector.length(bend) > 0.02)
    hinge = vector.normalize(bend) if bent else vector.perpendicular(above if above.any() else vector.UP)
    knee = _as_knee(limits.get(middle), hinge, below)

    cones = _as_cone(limits.get(root)), knee, _as_cone(limits.get(tip))
    sockets = [_socket(*each) for each in zip(cones, skeleton.rotations[three], mirroring, strict=True)]
    own_upper = quaternion.rotate(axes[0], vector.normalize(upper))
    mid_range = quaternion.inverse(quaternion.multiply(sockets[0].after, sockets[0].before))
    twists = quaternion.rotate(
        quaternion.inverse(axes[1:]), [quaternion.rotate(s.after, vector.LEFT) for s in sockets[1:]]
    )
    rolls = abs(vector.dot(twists[0], vector.normalize(lower))) > 1 - 1e-6 and middle in limits and tip in limits
    build = Build(
        root=sockets[0],
        middle=sockets[1],
        tip=sockets[2],
        root_at=line.index(root),
        middle_at=line.index(middle),
        offset=_plain(offset),
        hinge=_plain(quaternion.rotate(quaternion.inverse(sockets[1].before), vector.UP)),
        ahead=_plain(quaternion.rotate(mid_range, own_upper) * isinstance(limits.get(root), Cone)),
        trusted_bend=0.0 if middle in limits else _CLEAR_BEND if bent else _ANY_BEND,
        both_ways=_folds_both_ways(knee, above, below),
        roll=float(np.rint(vector.dot(*twists))) if rolls and knee.high > knee.low else 0.0,
    )
    end = transform.apply(np.linalg.pinv(skeleton.rest.matrices([joints[-2]])[0]), places[2])
    riders = {joint: limit for joint, limit in limits.items() if joint not in three}
    return Limb(
        build,
        three,
        frozen(line, np.int64),
        frozen(signs, np.float64),
        Marks(_marks(line, 3), _marks(line, 4)),
        mirroring.astype(np.float32),
        riders,
        loose,
        end,
    )


def _marks(joints: list[int], width: int) -> Ints:
    """A few of these joints' places in a row of floats, so that every other lies between two that are a line apart."""
    places = sorted(joint * width + i for joint in joints for i in range(width))
    marks = places[:1]
    for place, following in zip(places[1:], [*places[2:], math.inf], strict=True):
        if following - marks[-1] > _CACHE_LINE:
            marks.append(place)
    return frozen(marks, np.int64)


def _middle(skeleton: Skeleton, joints: list[int], limits: dict[int, Limit]) -> int:
    """A humanoid's knee or elbow, or else the one hinge, or else the joint that is nearest to half way."""
    names, between = [skeleton.names[joint] for joint in joints], joints[1:-1]

    def refusal(reason: str) -> InvalidValueError:
        return InvalidValueError(
            f'"two-bone" needs an arm or a leg, but the chain from {names[0]!r} to {names[-1]!r} {reason}; '
            'choose another base, or the method "dls", "ccd", "fabrik" or "torque"'
        )

    if not between:
        raise refusal("has fewer than three joints")
    if any(isinstance(limit, Slider) or (isinstance(limit, Hinge) and limit.mimic) for limit in limits.values()):
        raise refusal("has a slider or a mimic")
    for limb in LEGS + ARMS:
        if (knee := skeleton.humanoid.get(limb.lower)) in names[1:-1]:
            if skeleton.humanoid.get(limb.upper) != names[0]:
                raise refusal(f"does not begin at {limb.upper}")
            return joints[names.index(knee)]
    places = skeleton.rest.positions(joints)
    hinges = []
    for i, joint in enumerate(between, 1):
        if isinstance(limit := limits.get(joint), Hinge) and limit.high > limit.low:
            axis = quaternion.rotate(skeleton.rest.orientations([joint])[0], limit.axis)
            if vector.length(vector.cross(axis, vector.normalize(places[-1] - places[i]))) > 0.05:  # else it rolls
                hinges.append(joint)
    if len(hinges) > 1:
        raise refusal(f"has {len(hinges)} hinges between them")
    along = np.cumsum(vector.length(np.diff(places, axis=0)))
    return hinges[0] if hinges else between[np.abs(along[:-1] - along[-1] / 2).argmin()]


def _as_cone(limit: Limit | None) -> Cone:
    if limit is None:
        return _FREE
    return limit if isinstance(limit, Cone) else Cone(limit.axis, limit.low, limit.high, 0.0)


def _as_knee(limit: Limit | None, hinge: Floats, bone: Floats) -> Cone:
    """The part of a middle joint's `limit` that is used: a cone that swings only about its `across`."""
    if isinstance(limit, Cone):
        (first, second), axes = limit.swings, quaternion.to_matrix(limit.frame).T
        if first == second and vector.length(vector.cross(hinge, axes[0])) > 0.1:
            return replace(limit, swing=(first, 0.0), across=tuple(hinge))
        return replace(limit, swing=(max(first, second), 0.0), across=tuple(axes[1 if first >= second else 2]))
    limit = limit or Hinge(tuple(hinge), -math.pi, math.pi)
    across = np.array(limit.axis)
    axis = vector.reject(bone, across)
    axis = axis if vector.length(axis) > 0.1 else vector.perpendicular(across)
    centre, half = quaternion.from_axis_angle(across, limit.middle), min((limit.high - limit.low) / 2, math.pi)
    return Cone(tuple(axis), 0, 0, (half, 0.0), across=limit.axis, centre=tuple(centre))


def _folds_both_ways(knee: Cone, upper: Floats, lower: Floats) -> bool:
    hinge = quaternion.rotate(quaternion.multiply(knee.centre, knee.frame), vector.UP)
    mid_range = vector.angle(vector.reject(upper, hinge), vector.reject(quaternion.rotate(knee.centre, lower), hinge))
    return bool(knee.swings[0] - mid_range > _BOTH_WAYS or knee.swings[0] >= math.pi or mid_range < _ANY_BEND)


def _socket(cone: Cone, rest: Floats, signs: Floats) -> Socket:
    centre = quaternion.multiply(vector.normalize(rest.astype(np.float64)), cone.centre)
    before = quaternion.inverse(quaternion.multiply(centre, cone.frame))
    after = quaternion.multiply(cone.frame, quaternion.from_axis_angle(vector.LEFT, -cone.middle))
    twist = min(cone.high - cone.low, 2 * math.pi) / 4
    y, z = np.maximum(np.sin(np.minimum(cone.swings, math.pi) / 2), NARROWEST).tolist()
    turns = (tuple((turn * signs).tolist()) for turn in (before, after))
    return Socket(next(turns), next(turns), math.sin(twist), math.sin(math.pi / 2 - twist), y, z)


def _plain(v: Floats) -> Vec:
    return float(v[0]), float(v[1]), float(v[2])
