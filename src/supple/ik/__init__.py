"""Inverse kinematics."""

from supple.ik.body import Body, Goal, solve_body
from supple.ik.chain import Chain
from supple.ik.energy import Energy
from supple.ik.masses import centre_of_mass
from supple.ik.modifiers.full_body import FullBody
from supple.ik.modifiers.look_at import LookAt
from supple.ik.modifiers.reach import Reach
from supple.ik.muscles.anatomical import anatomical_limits
from supple.ik.muscles.values import Muscles
from supple.ik.result import Result
from supple.ik.solving import solve
from supple.ik.stepping.foot_placement import FootPlacement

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
