"""The mass that a joint carries."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from supple.maths.arrays import Floats, checked, positive
from supple.model.fields import set_fields


@dataclass(frozen=True, eq=False, init=False)
class Inertia:
    """A rigid body in a joint's own space.

    Attributes:
        mass: in kilograms.
        centre: (3,) of the mass.
        moments: (3, 3) the inertia tensor about that centre, in kg m^2; zero by default.
    """

    mass: float
    centre: Floats
    moments: Floats

    def __init__(self, mass: float, centre: ArrayLike = (0, 0, 0), moments: ArrayLike | None = None) -> None:
        set_fields(self, mass=positive("a mass", mass), centre=checked("a centre of mass", centre, (3,), np.float64))
        moments = np.zeros((3, 3)) if moments is None else moments
        set_fields(self, moments=checked("moments of inertia", moments, (3, 3), np.float64))
