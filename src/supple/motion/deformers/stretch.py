"""Squash and stretch that keeps volume, along a bone or for the whole figure."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError, unknown_name
from supple.ik.modifiers.bones import Bone
from supple.ik.modifiers.signals import Signal, for_each, signal
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats, checked
from supple.model import Character, Context, PoseBuffers, Skeleton
from supple.model.fields import set_fields
from supple.model.modifier import State
from supple.model.pose import require_fit
from supple.motion.deformers import bounce
from supple.motion.deformers.bounce import Bounce
from supple.motion.deformers.dials import Dial
from supple.motion.deformers.figure import Figure
from supple.motion.deformers.girth import girths

_MOST = 100.0  # times longer or shorter
_TURNING = 0.1  # of the figure's size: the travel over which its axis comes round to its motion


class _Fitted(NamedTuple):
    bone: Bone
    end: Floats  # (3,) in the joint's own space
    length: float  # in model space
    girths: Callable[[Floats], Floats] | None


class _Drive:
    """What sets the ratio of a stretch."""

    def __init__(self, ratio: Signal, spring: Bounce | None, weight: Signal) -> None:
        if not isinstance(spring, Bounce | None):
            raise InvalidValueError(f"bounce must be a Bounce, such as Bounce(2.0), or None; not {spring!r}")
        self._ratio: Callable[[float], Floats] = signal("ratio", ratio, ())
        self._weight, self._spring = Dial("weight", weight), spring
        if not callable(ratio):
            _check_ratios("ratio", self._ratio(0.0))

    @staticmethod
    def blank(count: int) -> State:
        return {name: np.ones(count) for name in ("weight", "ratio", "shown")} | bounce.blank(count)

    def ratios(self, state: State, context: Context, kicks: Floats | None, size: float) -> Floats:
        ratios = for_each("ratio", self._ratio(context.time), len(state["ratio"]), ())
        _check_ratios("ratio", ratios)
        _check_ratios("the state's ratio", state["ratio"])
        if self._spring and kicks is not None:
            ratios = ratios * self._spring._ratios(state, kicks, context.dt, size)
        state["shown"][:] = (ratios * state["ratio"]) ** self._weight.scaled(state, context.time)
        return state["shown"]


@dataclass(frozen=True, eq=False)
class StretchBone:
    """A modifier that makes a bone longer and thinner, or shorter and thicker. What hangs from it keeps its shape.

    The state's "ratio" and "weight" multiply those given here; its "shown" (count,) is the ratio that came of it all.

    Attributes:
        joint: where the bone begins. It runs to the middle of the joint's children.
        ratio: of its length to what the animation has: a number, keys by time or a function of time.
        bounce: lets the acceleration of the bone's end stretch it as well.
        volume_of: the character, for the bone to thin by what keeps the volume of its skin as that is weighted.
        weight: from 0 to 1, in the same forms.
    """

    joint: str | int
    ratio: Signal = 1.0
    _: KW_ONLY
    bounce: Bounce | None = None
    volume_of: Character | None = None
    weight: Signal = 1.0
    _drive: _Drive = field(init=False, repr=False)
    _bones: WeakKeyDictionary[Skeleton, _Fitted] = field(default_factory=WeakKeyDictionary, init=False, repr=False)

    def __post_init__(self) -> None:
        set_fields(self, _drive=_Drive(self.ratio, self.bounce, self.weight))
        if not isinstance(self.volume_of, Character | None):
            raise InvalidValueError(f"volume_of must be the Character that is animated, not {self.volume_of!r:.80}")

    def bind(self, skeleton: Skeleton, count: int) -> State:
        """See `Modifier`."""
        self._bone_of(skeleton)
        return _Drive.blank(count) | {"axis": np.zeros((count, 3))}

    def apply(self, state: State, buffers: PoseBuffers, context: Context) -> None:
        """See `Modifier`."""
        (bone, end, length, girth), kicks = self._bone_of(buffers.skeleton), None
        if self.bounce:
            matrices = buffers.pose.matrices([bone.joint])[:, 0, :3]
            along = matrices[..., :3] @ end
            kicks = bounce.lag(*bounce.velocities(state, matrices[..., 3] + along, context), state["axis"])
            state["axis"][:] = quaternion.rotate(context.placement.rotation, vector.normalize(along))
        ratios = self._drive.ratios(state, context, kicks, length)
        if (rows := np.flatnonzero(ratios != 1)).size:
            bone.stretch(buffers, rows, ratios[rows], girth(ratios[rows]) if girth else None)

    def _bone_of(self, skeleton: Skeleton) -> _Fitted:
        """A leaf is taken to be as long as the bone before it."""
        if skeleton not in self._bones:
            bone = Bone.of(skeleton, skeleton.index(self.joint))
            own = float(vector.length(skeleton.offsets[bone.children if len(bone.children) else [bone.joint]]).mean())
            scale = vector.length(skeleton.rest.matrices([bone.joint])[0, :3, :3] @ bone.direction)
            if self.volume_of:
                require_fit(self.volume_of.skeleton, skeleton, "volume_of")
            girth = girths(self.volume_of, bone) if self.volume_of else None
            self._bones[skeleton] = _Fitted(bone, own * bone.direction, float(own * scale) or 1.0, girth)
        return self._bones[skeleton]


@dataclass(frozen=True, eq=False)
class StretchFigure:
    """A modifier that stretches or squashes a whole figure: about the floor when on it, and its middle in the air.

    The state is as that of a `StretchBone`.

    Attributes:
        ratio: of its length along the axis to what the animation has: a number, keys by time or a function of time.
        axis: (3,) in the world; or "motion", for the way that it is going or last went.
        bounce: lets acceleration stretch it as well. Along its motion, gaining speed stretches and losing it squashes.
        floor: the height of the ground in model space.
        weight: from 0 to 1, in the same forms.
    """

    ratio: Signal = 1.0
    _: KW_ONLY
    axis: ArrayLike | Literal["motion"] = (0, 1, 0)
    bounce: Bounce | None = None
    floor: float = 0.0
    weight: Signal = 1.0
    _drive: _Drive = field(init=False, repr=False)
    _axis: Floats | None = field(default=None, init=False, repr=False)
    _figures: WeakKeyDictionary[Skeleton, Figure] = field(default_factory=WeakKeyDictionary, init=False, repr=False)

    def __post_init__(self) -> None:
        set_fields(self, _drive=_Drive(self.ratio, self.bounce, self.weight))
        set_fields(self, floor=float(checked("floor", self.floor, (), np.float64)))
        if not isinstance(self.axis, str):
            if not (axis := checked("axis", self.axis, (3,), np.float64)).any():
                raise InvalidValueError('axis must not be zero; give a direction, or "motion"')
            set_fields(self, _axis=vector.normalize(axis))
        elif self.axis != "motion":
            raise unknown_name("axis", self.axis, ["motion"])

    def bind(self, skeleton: Skeleton, count: int) -> State:
        """See `Modifier`."""
        self._figure_of(skeleton)
        axis = vector.UP if self._axis is None else self._axis
        return _Drive.blank(count) | {
            "axis": np.tile(axis, (count, 1)),
            "tilt": np.tile(quaternion.IDENTITY, (count, 1)).astype(np.float64),
        }

    def apply(self, state: State, buffers: PoseBuffers, context: Context) -> None:
        """See `Modifier`."""
        figure, kicks = self._figure_of(buffers.skeleton), None
        places = buffers.pose.positions([figure.middle, *figure.feet])
        if self._axis is None:
            before, now = bounce.velocities(state, places[:, 0], context)
            kicks = vector.length(now) - vector.length(before)
            state["axis"][:] = _following(state["axis"], now * context.dt / (_TURNING * figure.size))
        elif self.bounce:
            kicks = bounce.lag(*bounce.velocities(state, places[:, 0], context), self._axis)
        ratios = self._drive.ratios(state, context, kicks, figure.size)
        if (rows := np.flatnonzero(ratios != 1)).size:
            axes = quaternion.rotate(quaternion.inverse(context.placement[rows].rotation), state["axis"][rows])
            state["tilt"][rows] = tilts = _tilted(state["tilt"][rows], axes)
            figure.stretch(buffers, rows, ratios[rows], tilts, figure.pivots(places[rows]))

    def _figure_of(self, skeleton: Skeleton) -> Figure:
        if skeleton not in self._figures:
            self._figures[skeleton] = Figure(skeleton, self.floor)
        return self._figures[skeleton]


def _following(axes: Floats, travel: Floats) -> Floats:
    """`axes` (n, 3), turned toward the line of `travel` (n, 3) the more, the longer that is."""
    ways = _either_way(vector.normalize(travel), axes)
    return vector.normalize(ways + (axes - ways) * np.exp(-vector.length(travel))[:, None])


def _tilted(tilts: Floats, axes: Floats) -> Floats:
    """The least change to `tilts` (n, 4) by which they take +Y to the line of `axes`, so that baked keys never flip."""
    ups = quaternion.rotate(tilts, vector.UP)
    return vector.normalize(quaternion.multiply(quaternion.between(ups, _either_way(axes, ups)), tilts))


def _either_way(lines: Floats, near: Floats) -> Floats:
    return np.asarray(lines * np.copysign(1, vector.dot(lines, near))[:, None])


def _check_ratios(what: str, ratios: Floats) -> None:
    if ratios.size and not 1 / _MOST <= ratios.min() <= ratios.max() <= _MOST:
        wrong = ratios.max() if ratios.min() >= 1 / _MOST else ratios.min()
        raise InvalidValueError(f"{what} must be from {1 / _MOST:g} to {_MOST:g}, with 1 for no change, not {wrong:g}")
