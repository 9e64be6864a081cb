"""Inverse kinematics."""

from supple.ik.anatomical import anatomical_limits

__all__ = ["anatomical_limits"]
