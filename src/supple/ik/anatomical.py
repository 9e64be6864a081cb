"""A humanoid's usual ranges of motion, as limits on any rig."""

from collections.abc import Mapping

from supple.model import Skeleton
from supple.model.limits import Limit


def anatomical_limits(skeleton: Skeleton) -> Mapping[str, Limit]:
    """Joint names to the limits of a human body."""
    return {}
