"""Finding the humanoid in a rig, and the built-in mannequin."""

from supple.rig.humanoid import detect_humanoid
from supple.rig.mannequin import mannequin

__all__ = ["detect_humanoid", "mannequin"]
