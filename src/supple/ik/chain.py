"""A line of joints that reaches for one goal."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError, unknown_name
from supple.ik.iterative import linkage as linking
from supple.ik.iterative.mechanism import Mechanism
from supple.ik.muscles.anatomical import skeleton_of
from supple.maths import transform, vector
from supple.maths.arrays import Floats, checked, finite
from supple.model import Character, Pose, Skeleton, Slider

_THICKNESS = 0.03  # of the reach


class Chain:
    """The joints from `base` down to `tip`, both included. It starts at the root by default.

    Args:
        tip: a joint or a role.
        offset: the end point, in the tip's own space.
        thickness: the radius of the bones, as obstacles meet them; 3% of the reach by default.
        speed: the top speed of every joint whose limit has no lower one, in radians or metres a second.

    Attributes:
        skeleton: with the limits that hold: its own, and for a humanoid anatomical ones wherever it has none.
            Any other joint is a free ball joint.
        joints: indices from base to tip. A foot or a hand that is an IK control counts as hanging from its limb.
        reach: its length, in metres.
    """

    def __init__(
        self,
        skeleton: Skeleton | Character,
        tip: str | int,
        base: str | int | None = None,
        *,
        offset: ArrayLike = (0, 0, 0),
        thickness: float | None = None,
        speed: float = math.inf,
    ) -> None:
        self.skeleton = skeleton = linking.with_usual_limits(skeleton_of(skeleton))
        joints = linking.line(linking.carriers(skeleton), skeleton.index(tip))
        if base is not None and skeleton.index(base) not in joints:
            raise unknown_name(f"joint above {tip!r}", base, (skeleton.names[joint] for joint in joints))
        self.joints = tuple(joints if base is None else joints[joints.index(skeleton.index(base)) :])
        self.offset = checked("offset", offset, (3,), np.float64)
        self.reach = self._length() or 1.0
        self._thickness = thickness_of(thickness, self.reach)
        if not isinstance(speed, int | float | np.number) or not speed > 0:
            raise InvalidValueError(f"speed must be above zero, not {speed!r}")
        self._speed = float(speed)

    def __repr__(self) -> str:
        return f"<Chain from {self.skeleton.names[self.joints[0]]!r} to {self.skeleton.names[self.joints[-1]]!r}>"

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """The least and the most of each hinge and slider that can be set, under the names of `Result.values`."""
        links = self._mechanism.linkage.links
        named = {name: links[i] for name, i in self._mechanism.named.items() if links[i]["leader"] < 0}
        return {name: (float(link["low"]), float(link["high"])) for name, link in named.items()}

    def pose(self, values: Mapping[str, ArrayLike] | None = None) -> Pose:
        """The pose with these hinges and sliders at these `values` (...). The chain's other joints are mid-range."""
        return self._mechanism.posed(self._legal_rest, self._values(values or {}))

    def _values(self, given: Mapping[str, ArrayLike]) -> Floats:
        """(..., link, 3)."""
        links, ranges = self._mechanism.linkage.links, self.ranges
        arrays = {name: finite(name, value, np.float64) for name, value in given.items()}
        values = np.zeros((*common_shape({name: array.shape for name, array in arrays.items()}), len(links), 3))
        values[..., 0] = links["middle"]
        for name, array in arrays.items():
            if name not in self._mechanism.named:
                raise unknown_name("hinge or slider of this chain", name, ranges)
            values[..., self._mechanism.named[name], 0] = array
        twists = np.clip(values[..., 0], links["low"], links["high"])
        followed = twists[..., links["leader"]] * links["factor"] + links["offset"]
        values[..., 0] = np.where(links["leader"] < 0, twists, np.clip(followed, links["low"], links["high"]))
        return values

    @cached_property
    def _mechanism(self) -> Mechanism:
        end = {"joint": self.joints[-1], "offset": self.offset}
        linkage = linking.build(self.skeleton, self.joints, [end], self.reach, self._thickness, speed=self._speed)
        return Mechanism(self.skeleton, linkage)

    @cached_property
    def _legal_rest(self) -> Pose:
        """A robot's rest pose may break its limits. A humanoid's is how it was made."""
        return self.skeleton.rest if self.skeleton.humanoid else self.skeleton.rest.limited()

    @cached_property
    def _usual_start(self) -> Pose:
        return self.skeleton.rest if self.skeleton.humanoid else self.pose()

    def _length(self) -> float:
        matrices = self.skeleton.rest.matrices(self.joints).astype(np.float64)
        points = np.vstack([matrices[:, :3, 3], transform.apply(matrices[-1], self.offset)])
        limits = (self.skeleton.limits.get(self.skeleton.names[joint]) for joint in self.joints)
        slides = [limit.high - limit.low for limit in limits if isinstance(limit, Slider)]
        return float(vector.length(np.diff(points, axis=0)).sum() + sum(s for s in slides if s < math.inf))


def thickness_of(given: float | None, reach: float) -> float:
    """The radius of the bones."""
    thickness = _THICKNESS * reach if given is None else float(checked("thickness", given, (), np.float64))
    if thickness < 0:
        raise InvalidValueError(f"thickness must be 0 or more, not {thickness:g}")
    return thickness


def common_shape(shapes: Mapping[str, tuple[int, ...]]) -> tuple[int, ...]:
    """The shape to which these batches broadcast."""
    try:
        distinct = set(shapes.values()) - {()}
        return np.broadcast_shapes(*distinct) if len(distinct) > 1 else next(iter(distinct), ())
    except ValueError:
        raise InvalidValueError(f"these batches must have shapes that agree: {dict(shapes)}") from None
