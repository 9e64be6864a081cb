"""Copying and mixing many characters' matrices (count, float), which is all a matter of memory's speed."""

import numpy as np

from supple.maths import simd
from supple.maths.arrays import LANES, Floats, Ints
from supple.maths.jit import kernel


@kernel
def gather(matrices: Floats, rows: Ints, out: Floats) -> None:
    """Some `rows`, into `out`, which begins on a cache line."""
    for i, row in enumerate(rows):
        source, target = matrices[row], out[i]
        for j in range(0, len(target), LANES):
            simd.stream(target, j, simd.load8(source, j))
    simd.fence(out)


@kernel
def mix(new: Floats, old: Floats, rows: Ints, back: float, out: Floats) -> None:
    """Each of `new`, a share of the way `back` to its row of `old`; or as it is, for a row of -1."""
    share = np.float32(back)
    for i, row in enumerate(rows):
        now, then, target = new[i], old[row] if row >= 0 else new[i], out[i]
        for j in range(len(target)):
            target[j] = now[j] - share * (now[j] - then[j])
