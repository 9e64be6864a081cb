"""Which joint of a rig is which part of a humanoid.

`figure` surveys the rig, `twins` finds the chains that mirror each other, `limbs` reads each as legs and as arms, and
`body` takes the cheapest reading of the whole. `sides`, `trunk` and `fingers` then name the rest.
"""

from supple.rig.humanoid.detect import detect_humanoid

__all__ = ["detect_humanoid"]
