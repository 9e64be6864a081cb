"""Looking up heights in a `Grid`."""

import math

from supple.maths.arrays import Floats
from supple.maths.jit import kernel
from supple.model.ground import Grid

_SEAM = 1e-9  # faces overlap by this share, so that no point falls between two


@kernel
def heights(grid: Grid, x: Floats, z: Floats, under: Floats, out: Floats) -> None:
    """See `Ground.heights`."""
    faces, scale = grid.faces, 1 / grid.cell
    for i in range(len(out)):
        row, column, top = (x[i] - grid.corner[0]) * scale, (z[i] - grid.corner[1]) * scale, -math.inf
        if 0 <= row < grid.shape[0] and 0 <= column < grid.shape[1]:
            cell = int(row) * grid.shape[1] + int(column)
            for entry in range(grid.starts[cell], grid.starts[cell + 1]):
                f = grid.listed[entry]
                if faces[f, 9] <= top:
                    break
                dx, dz = x[i] - faces[f, 0], z[i] - faces[f, 2]
                a, b = faces[f, 3] * dx + faces[f, 4] * dz, faces[f, 5] * dx + faces[f, 6] * dz
                y = faces[f, 1] + faces[f, 7] * dx + faces[f, 8] * dz
                if min(a, b, 1 - a - b) >= -_SEAM and top < y <= under[i]:
                    top = y
        out[i] = top if top > -math.inf else math.nan
