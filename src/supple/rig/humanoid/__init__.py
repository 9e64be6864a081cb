"""Which joint of a rig is which part of a humanoid.

`figure` surveys the rig, `twins` finds the chains that mirror each other, `limbs` reads each as legs and as arms, and
`body` takes the cheapest reading of the whole. Unless `refusal` objects, `sides`, `trunk`, `head` and `fingers` name
the rest. A cost is roughly a negative log likelihood: 1 is a mild doubt, and 10 a strong one.
"""

from supple.rig.humanoid.detect import detect_humanoid

__all__ = ["detect_humanoid"]
