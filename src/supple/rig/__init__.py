"""Rigging bare meshes, finding the humanoid in a rig, and the built-in mannequin."""

from supple.rig.automatic import auto_rig
from supple.rig.humanoid import detect_humanoid
from supple.rig.mannequin import mannequin
from supple.rig.weighting import bind, reweight, transfer_weights

__all__ = ["auto_rig", "bind", "detect_humanoid", "mannequin", "reweight", "transfer_weights"]
