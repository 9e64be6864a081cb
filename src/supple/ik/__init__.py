"""Inverse kinematics."""

from typing import TYPE_CHECKING

from supple.exports import lazily

if TYPE_CHECKING:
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
else:
    __getattr__, __dir__ = lazily(
        __name__,
        {
            "body": ["Body", "Goal", "solve_body"],
            "chain": ["Chain"],
            "energy": ["Energy"],
            "masses": ["centre_of_mass"],
            "modifiers.full_body": ["FullBody"],
            "modifiers.look_at": ["LookAt"],
            "modifiers.reach": ["Reach"],
            "muscles.anatomical": ["anatomical_limits"],
            "muscles.values": ["Muscles"],
            "result": ["Result"],
            "solving": ["solve"],
            "stepping.foot_placement": ["FootPlacement"],
        },
    )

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
