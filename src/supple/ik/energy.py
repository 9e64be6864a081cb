"""Which of the many poses that reach a goal is chosen."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from supple.errors import InvalidValueError
from supple.maths.arrays import checked, positive
from supple.model import Pose


@dataclass(frozen=True, eq=False, kw_only=True)
class Energy:
    """What a solver keeps low once its goals are met: springs toward a preferred pose, and the work of lifting.

    Attributes:
        stiffness: joints, roles or URDF joints to the strength of their springs, beside the usual 1.
        preferred: where the springs are at ease; the start by default. It may be a batch.
        effort: the weight of the limbs against the springs. At 1 an elbow hangs low.
    """

    stiffness: Mapping[str, float] = field(default_factory=dict)
    preferred: Pose | None = None
    effort: float = 0.0

    def __post_init__(self) -> None:
        if not isinstance(self.stiffness, Mapping):
            raise InvalidValueError(f"stiffness is given by joint, as in {{'spine': 10}}, not {self.stiffness!r}")
        for joint, stiffness in self.stiffness.items():
            positive(f"the stiffness of {joint!r}", stiffness)
        if not isinstance(self.preferred, Pose | None):
            raise InvalidValueError(f"preferred must be a Pose, not {self.preferred!r}")
        if checked("effort", self.effort, ()) < 0:
            raise InvalidValueError(f"effort must be 0 or more, not {self.effort}")
