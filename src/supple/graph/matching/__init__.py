"""Motion matching: playing whichever frame of a database best continues the pose and goes where it is steered."""

from supple.graph.matching.database import MotionDatabase
from supple.graph.matching.node import MotionMatching

__all__ = ["MotionDatabase", "MotionMatching"]
