"""From a shape and its joints to a few weights for each vertex."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from supple.errors import InvalidValueError, require_extra, warn
from supple.maths.arrays import Floats, Ints, whole
from supple.rig.rays import Rays
from supple.rig.surface import Surface
from supple.rig.weighting.bones import Bones, deforming
from supple.rig.weighting.heat import diffuse
from supple.rig.weighting.pieces import stiffened
from supple.rig.weighting.symmetry import symmetrized

Progress: TypeAlias = Callable[[str], object]

MAX_PAIRS = 500_000_000  # of a point and a joint, each of which takes some 16 bytes
_LEAST = 0.005  # a smaller weight is dropped


def share_out(
    surface: Surface,
    parents: Sequence[int],
    places: Floats,
    joints: Sequence[int] | None,
    *,
    influences: int,
    rigid: bool,
    progress: Progress | None,
) -> tuple[Ints, Floats]:
    """The joints (vertex, n) that move each vertex of the `surface`, and their weights. `places` are (joint, 3)."""
    require_extra("robust_laplacian", "rig", "rigging")
    influences, rays = whole("influences", influences, 1, 64), Rays(surface)
    chosen = deforming(parents, places, rays) if joints is None else list(joints)
    if (pairs := len(surface.points) * len(chosen)) > MAX_PAIRS:
        raise InvalidValueError(f"{pairs:,} pairs of a vertex and a joint is over the limit of {MAX_PAIRS:,}")
    if rigid and len(chosen) > 1 and not surface.parts.any():
        warn("the mesh is all one piece, so bound rigidly it will not bend; for hard joints, use one influence instead")
    bones = Bones.of(parents, places, chosen, rays)
    weights = diffuse(surface, bones, rays, len(chosen), progress or (lambda _: None))
    weights = stiffened(symmetrized(weights, surface, bones), surface, bones, rigid)
    columns, kept = heaviest(weights, 1 if rigid else influences)
    return np.array(chosen)[columns][surface.welded], kept[surface.welded]


def heaviest(weights: Floats, most: int) -> tuple[Ints, Floats]:
    """The `most` heaviest columns of each row of `weights`, and their weights, summing to 1.

    Each is first lessened by the heaviest that is left out, so that no crease shows where that changes.
    """
    chunks = np.array_split(weights, 1 + weights.size // 4_000_000)
    columns = np.concatenate([np.argsort(-chunk, kind="stable")[:, : most + 1] for chunk in chunks])
    top = np.take_along_axis(weights, columns, axis=1)
    kept = np.maximum(top[:, :most] - np.maximum(top[:, most:].sum(1, keepdims=True), _LEAST), 0)
    kept[~kept.any(1), 0] = 1
    return columns[:, :most], kept / kept.sum(1, keepdims=True)
