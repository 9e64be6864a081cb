"""Procedural gaits on the mannequin's skeleton. `styles` holds the numbers that make them look as they do."""

from supple.motion.gaits.standing import idle
from supple.motion.gaits.travelling import run, walk

__all__ = ["idle", "run", "walk"]
