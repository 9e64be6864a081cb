"""Inverse kinematics."""

from supple.ik.anatomical import anatomical_limits
from supple.ik.muscles import Muscles

__all__ = ["Muscles", "anatomical_limits"]
