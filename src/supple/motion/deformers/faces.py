"""Modifiers that set morph weights: expressions by name, and correctives by a joint's angle."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError, unknown_name
from supple.ik.modifiers.bones import bone_direction
from supple.ik.modifiers.signals import Signal, check_weights
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats, checked
from supple.model import Context, Expression, PoseBuffers, Skeleton
from supple.model.face import shown
from supple.model.fields import set_fields
from supple.model.modifier import State
from supple.motion.deformers.dials import Dial


@dataclass(frozen=True, eq=False)
class Express:
    """A modifier that adds expressions to the morph weights of the animation. They block and fade one another.

    Its state has an array (count,) under the name of each expression of the skeleton, and of each morph named here.

    Attributes:
        expressions: names of expressions or morphs, to how much each is shown, from 0 to 1: a number, keys by time or
            a function of time. What is None or left out is read from the state.
        weight: fades them all, in the same forms. It multiplies the state's "weight".
    """

    expressions: Mapping[str, Signal | None] = field(default_factory=dict)
    _: KW_ONLY
    weight: Signal = 1.0
    _dials: dict[str, Dial] = field(init=False, repr=False)
    _weight: Dial = field(init=False, repr=False)
    _mixes: WeakKeyDictionary[Skeleton, _Mixes] = field(default_factory=WeakKeyDictionary, init=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.expressions, Mapping):
            raise InvalidValueError(
                f"Express takes weights by name, as in {{'happy': 1}}, not {self.expressions!r:.80}"
            )
        given = {name: value for name, value in self.expressions.items() if value is not None}
        dials = {name: Dial(f"the weight of {name!r}", value) for name, value in given.items()}
        set_fields(self, expressions=dict(self.expressions), _dials=dials, _weight=Dial("weight", self.weight))

    def bind(self, skeleton: Skeleton, count: int) -> State:
        """See `Modifier`."""
        return {name: np.zeros(count) for name in self._mixes_of(skeleton).expressions} | {"weight": np.ones(count)}

    def apply(self, state: State, buffers: PoseBuffers, context: Context) -> None:
        """See `Modifier`."""
        mixes, weights = self._mixes_of(buffers.skeleton), self._weight.scaled(state, context.time)
        for name, dial in self._dials.items():
            state[name][:] = dial.at(context.time, len(weights))
        asked = {name: state[name] for name in mixes.expressions if state[name].any()}
        for name, amounts in asked.items():
            check_weights(f"the state's {name!r}", amounts)
        mixes.add(asked, weights, buffers)

    def _mixes_of(self, skeleton: Skeleton) -> _Mixes:
        if skeleton not in self._mixes:
            if not (names := [*skeleton.expressions, *self.expressions]):
                raise InvalidValueError("this character has no expressions; add some with with_expressions")
            if "weight" in names:
                raise InvalidValueError("'weight' is taken in a modifier's state; give the expression another name")
            self._mixes[skeleton] = _Mixes(skeleton, names)
        return self._mixes[skeleton]


@dataclass(frozen=True, eq=False)
class Corrective:
    """A modifier that adds a morph or an expression as a joint turns from rest. List it after what moves the joint.

    Its state's "angle" (count,) is the one that it last saw.

    Attributes:
        morph: the name of an expression, or else of a morph.
        angles: radians `(start, full)`, between which it rises evenly from 0 to 1; or `{radians: amount}`, a smooth
            curve that never overshoots. Beyond them it holds.
        axis: (3,) in model space at rest, for the signed turn about that. By default the angle is the bone's bend, in
            any direction and without its twist.
        weight: from 0 to 1: a number, keys by time or a function of time. It multiplies the state's "weight".
    """

    morph: str
    joint: str | int
    angles: tuple[float, float] | Mapping[float, float]
    _: KW_ONLY
    axis: ArrayLike | None = None
    weight: Signal = 1.0
    _curve: Callable[[Floats], Floats] = field(init=False, repr=False)
    _weight: Dial = field(init=False, repr=False)
    _fitted: WeakKeyDictionary[Skeleton, tuple[_Mixes, int, Floats]] = field(
        default_factory=WeakKeyDictionary, init=False, repr=False
    )

    def __post_init__(self) -> None:
        set_fields(self, _curve=_curve(self.angles), _weight=Dial("weight", self.weight))
        if self.axis is not None and not checked("axis", self.axis, (3,)).any():
            raise InvalidValueError("axis must not be zero; leave it out for the bend in any direction")

    def bind(self, skeleton: Skeleton, count: int) -> State:
        """See `Modifier`."""
        self._fitted_to(skeleton)
        return {"weight": np.ones(count), "angle": np.zeros(count)}

    def apply(self, state: State, buffers: PoseBuffers, context: Context) -> None:
        """See `Modifier`."""
        skeleton, (mixes, joint, axis) = buffers.skeleton, self._fitted_to(buffers.skeleton)
        turns = quaternion.relative(skeleton.rotations[joint], buffers.rotations[:, joint])
        if self.axis is None:
            state["angle"][:] = vector.angle(axis, quaternion.rotate(turns, axis))
        else:
            state["angle"][:] = quaternion.twist_angle(turns * skeleton._mirroring[joint], axis)
        mixes.add({self.morph: self._curve(state["angle"])}, self._weight.scaled(state, context.time), buffers)

    def _fitted_to(self, skeleton: Skeleton) -> tuple[_Mixes, int, Floats]:
        if skeleton not in self._fitted:
            joint = skeleton.index(self.joint)
            axis = bone_direction(skeleton, joint) * skeleton.scales[joint]
            if self.axis is not None:
                axis = quaternion.rotate(quaternion.inverse(skeleton.rest.orientations([joint])[0]), self.axis)
            self._fitted[skeleton] = _Mixes(skeleton, [self.morph]), joint, vector.normalize(axis)
        return self._fitted[skeleton]


class _Mixes:
    """Some expressions of a skeleton. A morph counts as an expression of itself."""

    def __init__(self, skeleton: Skeleton, names: list[str]) -> None:
        if unknown := [name for name in names if name not in (*skeleton.expressions, *skeleton.morph_names)]:
            raise unknown_name("expression or morph", unknown[0], [*skeleton.expressions, *skeleton.morph_names])
        self.expressions = {name: skeleton.expressions.get(name) or Expression({name: 1}) for name in names}
        self._columns = {name: [*map(skeleton.morph_index, mix.morphs)] for name, mix in self.expressions.items()}

    def add(self, asked: Mapping[str, Floats], weights: Floats, buffers: PoseBuffers) -> None:
        for name, amounts in shown(self.expressions, asked).items():
            gains = np.multiply.outer(amounts * weights, list(self.expressions[name].morphs.values()))
            buffers.weights[:, self._columns[name]] += gains


def _curve(angles: tuple[float, float] | Mapping[float, float]) -> Callable[[Floats], Floats]:
    from scipy.interpolate import PchipInterpolator  # slow to import

    keys, values = (list(angles), list(angles.values())) if isinstance(angles, Mapping) else (angles, [0.0, 1.0])
    knots = checked("a Corrective's angles", keys, (len(values),), np.float64)
    amounts = checked("a Corrective's amounts", values, (None,), np.float64)
    check_weights("a Corrective's amounts", amounts)
    if len(np.unique(knots)) < 2:
        raise InvalidValueError("a Corrective needs two angles or more that differ, as in (0.5, 2.0)")
    if np.abs(knots).max() > np.pi + 0.01:
        raise InvalidValueError(f"a Corrective's angles are radians from -pi to pi, not {np.abs(knots).max():g}")
    curve = PchipInterpolator(np.sort(knots), amounts[np.argsort(knots)])
    return lambda angle: np.asarray(curve(np.clip(angle, knots.min(), knots.max())))
