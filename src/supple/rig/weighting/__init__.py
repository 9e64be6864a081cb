"""Automatic skin weights."""

from supple.rig.weighting.binding import bind, reweight
from supple.rig.weighting.transfer import transfer_weights

__all__ = ["bind", "reweight", "transfer_weights"]
