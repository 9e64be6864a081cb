"""Clip in, clip out."""

from supple.motion.retargeting import retarget

__all__ = ["retarget"]
