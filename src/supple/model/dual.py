"""Dual-quaternion skinning in two phases: a linear blend of scale and shear, then a rigid blend of the rest.

The first phase puts the mesh on a skeleton that is scaled but not yet turned. Its joints must stay together, or the
second phase would swing the gaps between them; so each slot is stretched about the point where it meets its parent.
"""

from __future__ import annotations

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from supple.maths.arrays import Floats, Ints, frozen
from supple.model.mesh import Skin


class Links(NamedTuple):
    """How the slots that have any weight hang together. The other fields count slots by their place in `used`."""

    used: Ints  # (slot,) among the skin's own
    order: Ints  # (slot,) parents first
    parents: Ints  # (slot,) the nearest above each, or else the first in `order`, which has -1
    pivots: Floats  # (slot, 3) each one's joint, in the mesh's space
    slots: Ints  # (vertex, n) those that move each vertex
    pairs: Ints  # (pair, 2) some vertex's heaviest slot, and one that moves it; far fewer than the vertices
    pair_of: Ints  # (vertex, n) for each of `slots`


_known: WeakKeyDictionary[Skin, tuple[Ints, Links]] = WeakKeyDictionary()


def links(skin: Skin, parents: Ints) -> Links:
    """Of `skin` on a skeleton with these `parents`. They are worked out once."""
    known = _known.get(skin)
    if known is None or not (known[0] is parents or np.array_equal(known[0], parents)):
        known = _known[skin] = parents, _linked(skin, parents)
    return known[1]


def split(links: Links, palette: Floats) -> tuple[Floats, Floats]:
    """`palette` (pose, slot, 4, 4) as matrices that stretch, and dual quaternions (pose, slot, 8) that follow them."""
    from supple.model import dual_kernels

    stretches = np.array(palette.swapaxes(2, 3), np.float32, order="C")
    motions = np.empty((*palette.shape[:2], 8), np.float32)
    dual_kernels.split_each(links, stretches, motions)
    return stretches.swapaxes(2, 3), motions


def move(links: Links, weights: Floats, motions: Floats, points: Floats, normals: Floats) -> None:
    """The second phase, in place in `points` and `normals` (pose, vertex, 3)."""
    from supple.model import dual_kernels

    dual_kernels.move(links, weights, motions, np.empty((len(links.pairs), 8), np.float32), points, normals)


def _linked(skin: Skin, parents: Ints) -> Links:
    slots = np.where(skin.weights > 0, skin.slots, skin._heaviest_slots[:, None])
    used = np.unique(slots)
    joints = skin.joints[used]
    order = np.argsort(joints, kind="stable")
    slot_of = np.full(len(parents), -1)
    slot_of[joints] = np.arange(len(used))
    above = parents[joints]
    while (passing := (above >= 0) & (slot_of[above] < 0)).any():
        above = np.where(passing, parents[above], above)
    nearest = np.where(above >= 0, slot_of[above], order[:1])
    nearest[order[:1]] = -1
    binds = skin.bind_matrices[used].astype(np.float64)
    pivots = -np.linalg.pinv(binds[:, :3, :3]) @ binds[:, :3, 3:]
    slots, heaviest = np.searchsorted(used, slots), np.searchsorted(used, skin._heaviest_slots)
    pairs, pair_of = np.unique(heaviest[:, None] * len(used) + slots, return_inverse=True)
    return Links(
        frozen(used, np.int32),
        frozen(order, np.int32),
        frozen(nearest, np.int32),
        frozen(pivots[..., 0], np.float32),
        frozen(slots, np.uint16),
        frozen(np.stack(np.divmod(pairs, len(used)), axis=1), np.uint16),
        frozen(pair_of.reshape(slots.shape), np.uint32),
    )
