"""Clip in, clip out; and clips from nothing."""

from supple.motion.gaits import idle, run, walk
from supple.motion.retargeting import retarget

__all__ = ["idle", "retarget", "run", "walk"]
