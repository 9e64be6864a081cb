"""An arm that chases a goal, no faster than its motors allow."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from supple import ik
from supple.maths import quaternion
from supple.maths.arrays import Floats
from supple.model import Character, Placement
from supple.scene.acting.casting import Wardrobe
from supple.scene.clock import Tick
from supple.scene.fields import Angle, Point, VaryingAngles, VaryingPoint
from supple.scene.system import CHARACTERS, Part, Posed, Shown, System
from supple.scene.varying import function_of_time

if TYPE_CHECKING:
    from supple.scene.world import World


@dataclass(frozen=True, eq=False, kw_only=True)
class Robot(Part):
    """A `file`, such as a URDF, whose `tip` joint goes toward a `goal` in the world within its limits and speeds.

    Attributes:
        offset: the point that is brought there, in the tip's own space.
        rotation: the tip's turn from its rest, about the world's X, then Y, then Z; free by default.
    """

    stage: ClassVar[int] = CHARACTERS
    file: Path | Character
    tip: str
    goal: VaryingPoint
    offset: Point = (0, 0, 0)
    rotation: VaryingAngles | None = None
    position: Point = (0, 0, 0)
    heading: Angle = 0.0

    def start(self, world: World) -> RobotSystem:
        """See `Part`."""
        return RobotSystem(self, Wardrobe.of(world.scene).loaded(self.file))


class RobotSystem(System):
    """It starts at its goal. `result` is the last step's, and says whether it is still there."""

    def __init__(self, robot: Robot, character: Character) -> None:
        self.character, self._chain = character, ik.Chain(character, robot.tip, offset=robot.offset)
        self._placement = Placement([robot.position], [robot.heading])
        self._goal = function_of_time("goal", robot.goal, (3,))
        self._angles = None if robot.rotation is None else function_of_time("rotation", robot.rotation, (3,))
        self._to_model = self._placement.inverse()
        self._rest = quaternion.multiply(self._placement.rotation, character.skeleton.rest.orientations([robot.tip]))
        self.result = ik.solve(self._chain, *self._wanted(0.0))

    def step(self, tick: Tick) -> None:
        """See `System`."""
        if tick.dt:
            self.result = ik.solve(self._chain, *self._wanted(tick.time), start=self.result, dt=tick.dt)

    def shown(self) -> list[Shown]:
        """See `System`."""
        pose = self.result.pose
        return [Shown(self.character, np.zeros(1, np.int64), pose.matrices(), pose.weights, self._placement)]

    def posed(self) -> list[Posed]:
        """See `System`."""
        return [Posed(self.character, self.result.pose, self._placement)]

    def bounds(self) -> Floats:
        """About its joints."""
        points = self._placement.to_world(self.result.pose.positions()[0])
        return np.stack([points.min(0), points.max(0)])

    def matrix(self, joint: str | None = None) -> Floats:
        """(4, 4): from a `joint`, or its model space, to the world; so that it can carry a prop."""
        placed = self._placement.matrices()[0]
        return np.asarray(placed if joint is None else placed @ self.result.pose.matrices([joint])[0, 0])

    def _wanted(self, time: float) -> tuple[Floats, Floats | None]:
        """(1, 3) and (1, 4), in model space."""
        position = self._to_model.to_world(self._goal(time)[None])
        if self._angles is None:
            return position, None
        turned = quaternion.multiply(quaternion.from_euler(self._angles(time)[::-1], "ZYX"), self._rest)
        return position, quaternion.multiply(self._to_model.rotation, turned)
