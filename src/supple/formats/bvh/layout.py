"""What a BVH file says about its joints."""

from collections.abc import Mapping
from dataclasses import dataclass

POSITIONS = ("Xposition", "Yposition", "Zposition")
ROTATIONS = ("Xrotation", "Yrotation", "Zrotation")
SCALES = ("Xscale", "Yscale", "Zscale")
END_SUFFIX = "_end"  # an End Site is named after its parent


@dataclass
class Node:
    """A ROOT, a JOINT or an End Site. Files list them depth first, and a row of motion in the same order."""

    name: str
    parent: int
    is_end_site: bool = False
    offset: tuple[float, ...] = ()
    channels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Layout:
    """What a skeleton and a clip do not say of the file they came from. Joints go by their skeleton's names."""

    channels: Mapping[str, tuple[str, ...]]
    end_sites: frozenset[str]
    frame_time: float
