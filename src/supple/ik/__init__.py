"""Inverse kinematics."""

from supple.ik.anatomical import anatomical_limits
from supple.ik.body import Body, Goal, solve_body
from supple.ik.chain import Chain
from supple.ik.energy import Energy
from supple.ik.foot_placement import FootPlacement
from supple.ik.full_body import FullBody
from supple.ik.look_at import LookAt
from supple.ik.masses import centre_of_mass
from supple.ik.muscles import Muscles
from supple.ik.reach import Reach
from supple.ik.result import Result
from supple.ik.solving import solve

__all__ = [
    "Body",
    "Chain",
    "Energy",
    "FootPlacement",
    "FullBody",
    "Goal",
    "LookAt",
    "Muscles",
    "Reach",
    "Result",
    "anatomical_limits",
    "centre_of_mass",
    "solve",
    "solve_body",
]
