"""What a face can do: its expressions, and how far its eyes follow a gaze."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from supple.errors import InvalidValueError
from supple.maths.arrays import Floats, checked
from supple.model.fields import FrozenMap, set_fields

LOOKS = ("lookLeft", "lookRight", "lookDown", "lookUp")  # the expressions of a gaze: yaw + and -, pitch + and -
FULL_LOOK = math.pi / 2  # the gaze for which one of them has the weight 1, in a motion


@dataclass(frozen=True)
class Expression:
    """A mix of morph targets, such as a smile, that is shown with one weight from 0 to 1.

    Attributes:
        morphs: names of morphs, to the weight that each gains when this is shown in full.
        binary: it is shown in full above a weight of 0.5, and otherwise not at all.
        blocks: names of other expressions, which are not shown while this one is.
        fades: names of others, which are shown the less as this one is shown the more.
    """

    morphs: Mapping[str, float]
    binary: bool = field(default=False, kw_only=True)
    blocks: Sequence[str] = field(default=(), kw_only=True)
    fades: Sequence[str] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        if not isinstance(self.morphs, Mapping):
            raise InvalidValueError(f"an expression takes morph names to weights, not {self.morphs!r:.80}")
        weights = checked("an expression's weights", list(self.morphs.values()), (None,))
        set_fields(self, morphs=FrozenMap(dict(zip(self.morphs, map(float, weights.astype(str)), strict=True))))
        for what, names in (("blocks", self.blocks), ("fades", self.fades)):
            if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
                raise InvalidValueError(f"{what} must be a list of the names of expressions, not {names!r:.80}")
        set_fields(self, binary=bool(self.binary), blocks=tuple(self.blocks), fades=tuple(self.fades))


@dataclass(frozen=True, kw_only=True)
class Gaze:
    """How a face shows where it looks. Each direction has the most radians of gaze that count, and what they give.

    Attributes:
        inward: for an eye that turns toward the nose.
        outward: for one that turns away from it; and for both sides, `by_expressions`.
        by_expressions: they give the weights of "lookLeft" and the like, and not radians for the eyes' joints.
    """

    inward: tuple[float, float]
    outward: tuple[float, float]
    down: tuple[float, float]
    up: tuple[float, float]
    by_expressions: bool = False

    def __post_init__(self) -> None:
        for direction in ("inward", "outward", "down", "up"):
            span = checked(f"a gaze's {direction} range", getattr(self, direction), (2,), np.float64)
            if not 0 <= span[0] < 1e6 or abs(span[1]) > 1e6:
                raise InvalidValueError(f"a gaze's {direction} range must be an angle from 0 up, and what it gives")
            set_fields(self, **{direction: tuple(span.tolist())})
        set_fields(self, by_expressions=bool(self.by_expressions))


def shown(expressions: Mapping[str, Expression], asked: Mapping[str, Floats]) -> dict[str, Floats]:
    """How much of each `asked` expression is seen, once it is within 0 to 1 and the others have had their say."""
    own = {name: 1.0 * (w > 0.5) if expressions[name].binary else np.clip(w, 0, 1) for name, w in asked.items()}
    hidden: dict[str, Floats] = {}
    for name, weight in own.items():
        for others, share in ((expressions[name].blocks, np.ceil(weight)), (expressions[name].fades, weight)):
            hidden |= {other: hidden.get(other, 0) + share for other in others if other in own and other != name}
    for name, share in hidden.items():
        own[name] = own[name] * (share == 0 if expressions[name].binary else np.maximum(1 - share, 0))
    return own


def looks(yaw: Floats, pitch: Floats) -> dict[str, Floats]:
    """A gaze, in radians to the left and down, as the weights with which a motion holds it."""
    return {
        name: np.maximum(angle / FULL_LOOK, 0) for name, angle in zip(LOOKS, (yaw, -yaw, pitch, -pitch), strict=True)
    }


def yaw_and_pitch(weights: Mapping[str, Floats]) -> tuple[Floats, Floats]:
    """The reverse of `looks`. At least one of its weights must be there."""
    none = 0 * next(weights[name] for name in LOOKS if name in weights)
    left, right, down, up = (weights.get(name, none) for name in LOOKS)
    return (left - right) * FULL_LOOK, (down - up) * FULL_LOOK
