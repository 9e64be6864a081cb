"""Inverse kinematics."""

from supple.ik.anatomical import anatomical_limits
from supple.ik.body import Body, Goal, solve_body
from supple.ik.chain import Chain
from supple.ik.energy import Energy
from supple.ik.masses import centre_of_mass
from supple.ik.muscles import Muscles
from supple.ik.result import Result
from supple.ik.solving import solve

__all__ = [
    "Body",
    "Chain",
    "Energy",
    "Goal",
    "Muscles",
    "Result",
    "anatomical_limits",
    "centre_of_mass",
    "solve",
    "solve_body",
]
