"""Joint positions in, rotations out."""

from supple.motion.points.solving import from_points

__all__ = ["from_points"]
