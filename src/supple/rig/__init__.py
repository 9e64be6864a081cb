"""Rigging bare meshes, finding the humanoid in a rig, and the built-in mannequin."""

from typing import TYPE_CHECKING

from supple.exports import lazily
from supple.rig.humanoid import detect_humanoid
from supple.rig.mannequin import mannequin

if TYPE_CHECKING:
    from supple.rig.automatic import auto_rig
    from supple.rig.weighting import bind, reweight, transfer_weights
else:
    __getattr__, __dir__ = lazily(
        __name__, {"automatic": ["auto_rig"], "weighting": ["bind", "reweight", "transfer_weights"]}
    )

__all__ = ["auto_rig", "bind", "detect_humanoid", "mannequin", "reweight", "transfer_weights"]
