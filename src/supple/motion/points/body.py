"""The joints that a layout's points are fitted with: one for each point, and any that a humanoid lacks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from supple.maths.arrays import Floats
from supple.model.roles import SIDES
from supple.motion.points.layouts import LIMBS


@dataclass(frozen=True, eq=False)
class Body:
    """A tree of joints, parents first.

    Attributes:
        marks: to joints. Empty for a creature that is no humanoid.
        points: the point that each joint is at, or -1 for one that was added.
        recipes: each added joint's place, as weights on other joints that are given, or come before it here.
    """

    names: Sequence[str]
    parents: Sequence[int]
    marks: Mapping[str, int]
    points: Sequence[int]
    recipes: Mapping[int, Mapping[int, float]]

    def pair(self, part: str) -> list[int]:
        """The left and the right joint of a `part`; or none, unless there are both."""
        joints = [self.marks[side + part] for side in SIDES if side + part in self.marks]
        return joints if len(joints) == 2 else []

    def children(self, joint: int) -> list[int]:
        """The joints whose parent is `joint`."""
        return [i for i, parent in enumerate(self.parents) if parent == joint]

    def steady_bones(self) -> tuple[list[int], list[int]]:
        """The tops and the ends of the bones that surely keep their length: the limbs', or all of a creature's."""
        if not self.marks:
            return list(self.parents[1:]), list(range(1, len(self.parents)))
        tops, ends = ([self.marks[mark] for limb in LIMBS for mark in limb[i : i + 2]] for i in (0, 1))
        return tops, ends

    def trunk(self, places: Floats) -> tuple[Floats, Floats, Floats]:
        """(frame, 3) each: from the hips up to the shoulders, and from right to left across each of those."""
        hips, shoulders = places[:, self.pair("UpperLeg")], places[:, self.pair("UpperArm")]
        return (shoulders - hips).mean(1), hips[:, 0] - hips[:, 1], shoulders[:, 0] - shoulders[:, 1]

    def completed(self, places: Floats) -> Floats:
        """`places` (frame, joint, 3) with the added joints where their recipes put them."""
        places = places.copy()
        for joint, recipe in self.recipes.items():
            places[:, joint] = np.array(list(recipe.values())) @ places[:, list(recipe)]
        return places
