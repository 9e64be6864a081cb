"""Quaternions, transforms, curves and springs as plain functions on arrays. Every function broadcasts."""

from supple.maths import quaternion

__all__ = ["quaternion"]
