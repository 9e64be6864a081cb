"""Reading one view as a biped: how well it is one, and where its joints would be."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from supple.maths import vector
from supple.maths.arrays import Floats
from supple.rig.fitting.arms import Arm, find_arm, hanging_arm
from supple.rig.fitting.joints import Places, assemble
from supple.rig.fitting.legs import find_crotch, find_leg, hip_height, toes_ahead
from supple.rig.fitting.view import Half, View

_LEAST_SYMMETRY = 0.62
_EVEN = 0.98  # with more symmetry than this, the sides are not looked at one by one
_SHORTEST_LEGS = 0.05  # of the height
_ALIKE = np.radians(8)  # arms that differ by less are made the same


@dataclass(frozen=True, eq=False)
class Figure:
    """What a view shows of a biped. Lengths are in voxels."""

    view: View

    @cached_property
    def flaw(self) -> str | None:
        """Why it is no biped, if it is none."""
        view, height = self.view, self.view.both.height
        if view.symmetry < _LEAST_SYMMETRY:
            return "its left and right sides are not alike"
        if view.length > 0.62 * height:
            return "it is too deep from front to back for a figure that stands on two legs"
        if self.arms is None:
            return None if self._is_slim else "it has no two arms that stand off from a trunk"
        if max(arm.joints[3, 0] for arm in self.arms) > (0.95 if self.has_legs else 0.65) * height:
            return "its arms are as long as wings"
        if self.arms[0].rivals >= 2:
            return "it has too many limbs"
        if view.both.mask[0, self.crotch : round(self.shoulders) + 1].sum() < 0.75 * (self.shoulders - self.crotch):
            return "it has no trunk between its arms and its legs"
        if self.crotch > 0.85 * self.shoulders:
            return "its legs reach up to its arms"
        if not self.has_legs and (min(arm.merit for arm in self.arms) < 0.2 or view.length < 0.04 * height):
            return "it has no two legs"
        return None

    @property
    def merit(self) -> float:
        """Higher for the likelier of two views that have no flaw."""
        height = self.view.both.height
        arms = min(*(arm.merit for arm in self.arms), 0.4) if self.arms else 0
        shoulders = self.shoulders / height
        legs = 0.2 * self.has_legs + min(self.crotch / height, 0.4)
        return float(3 * self.view.symmetry + 2 * arms + legs + 0.5 * min(shoulders, 0.8) + self.toes)

    @cached_property
    def crotch(self) -> int:
        return find_crotch(self.view.both)

    @property
    def shoulders(self) -> float:
        """How high they are."""
        return float(np.mean([arm.joints[0, 1] for arm in self._arms]))

    @property
    def has_legs(self) -> bool:
        return self.crotch >= _SHORTEST_LEGS * self.view.both.height

    @cached_property
    def toes(self) -> float:
        """Above 0 if the feet point forward; a human's give about 0.07."""
        return float(np.clip(toes_ahead(self.view.both, self._hip_up), -0.1, 0.1))

    @cached_property
    def arms(self) -> tuple[Arm, Arm] | None:
        """The left and the right. They are one and the same unless the sides are posed differently."""
        view = self.view
        both = find_arm(view.both, self.crotch)
        if both and self._is_forearm(both):
            return None
        if (
            view.symmetry < _EVEN
            and (left := find_arm(view.left, self.crotch))
            and (right := find_arm(view.right, self.crotch))
        ):
            # What the sides share is short either because they point different ways, or because both hold things.
            cut_short = both and vector.length(both.span) < 0.85 * min(vector.length(arm.span) for arm in (left, right))
            if not both or (cut_short and vector.angle(left.span, right.span) > _ALIKE):
                return left, right
        return (both, both) if both else None

    def places(self) -> Places:
        """Every joint as (left, up, forward)."""
        view, both = self.view, self.view.both
        sides = (both, both) if self._stands_evenly else (view.left, view.right)
        left, right = (find_leg(half, self.crotch, self._hip_up) for half in sides)
        throat = _throat(both, self.shoulders)
        rise = throat - self.shoulders
        head = throat + min(0.6 * rise, 0.2 * (both.height - throat))
        midline = both.centres * (0, 1, 1)
        arms = (self._arms[0].joints, self._arms[1].joints)
        return assemble(arms, (left, right), throat - 0.35 * rise, head, midline)

    def doubts(self) -> list[str]:
        """What the shape did not show."""
        doubts = []
        if self.arms is None:
            doubts.append("the arms lie against the body, and were placed by proportion; an A or T pose rigs better")
        if self.crotch < 0.6 * self._hip_up:
            doubts.append("the legs are short or hidden, so the hips were placed by proportion; see --hint left_hip")
        if self.arms and self.arms[0] is not self.arms[1]:
            doubts.append("the arms differ, and were fitted one by one")
        return doubts

    @cached_property
    def _arms(self) -> tuple[Arm, Arm]:
        return self.arms or (hanging_arm(self.view.both, _narrows(self.view.both)),) * 2

    @cached_property
    def _hip_up(self) -> float:
        return float(np.mean([hip_height(self.crotch, arm.joints[0, 1], arm.flank) for arm in self._arms]))

    def _is_forearm(self, arm: Arm) -> bool:
        """Whether it hangs from far below the neck, because the upper arm is one with the trunk."""
        hangs = -arm.span[1] > 2 * arm.span[0]
        return bool(hangs and self._is_slim and arm.joints[0, 1] < 0.82 * _narrows(self.view.both))

    @property
    def _is_slim(self) -> bool:
        """Whether its legs and neck alone show it to be a biped."""
        height = self.view.both.height
        return self.crotch > 0.25 * height and self.view.length < 0.25 * height and self._has_neck

    @property
    def _stands_evenly(self) -> bool:
        """Whether one leg is the other's mirror image, whatever else hangs beside it."""
        view = self.view
        shins = slice(view.both.row(self._hip_up / 2) + 1)
        shared, left, right = (half.mask[:, shins].sum() for half in (view.both, view.left, view.right))
        return bool(shared >= 0.75 * min(left, right))

    @property
    def _has_neck(self) -> bool:
        both = self.view.both
        throat = _narrows(both)
        chest = both.widths[both.row(0.8 * throat)]
        return bool(both.mask[0, throat] and both.widths[throat] < 0.65 * chest)


def _narrows(half: Half) -> int:
    """The row in the upper half that is narrowest beside what is above it: the neck, if the arms lie close."""
    above = np.maximum.accumulate(half.widths[::-1])[::-1]
    below = np.maximum.accumulate(half.widths)
    rows = np.arange(half.height // 2, half.row(0.9 * half.height) + 1)
    return int(rows[np.argmin((half.widths**2 / (above * below + 1))[rows])])


def _throat(half: Half, above: float) -> int:
    """The row where the body is narrowest between a height and the middle of the head."""
    rows = np.arange(half.row(above + 2), half.row(above + 2 + 0.6 * (half.height - above)) + 1)
    shares: Floats = (rows - above) / (half.height - above)
    return int(rows[np.argmin(np.log(half.widths[rows] + 1) + ((shares - 0.27) / 0.45) ** 2)])
