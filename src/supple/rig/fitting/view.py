"""A volume seen from the front, split at its plane of symmetry. Lengths are in voxels.

A place is (out from the midline, up from the soles, forward from the back of the box).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from supple.maths.arrays import Floats, Ints
from supple.rig.fitting.volume import Mask, Volume

_SHEET = 3  # voxels: the most that cloth seems to be thick
_PINHOLE = 30  # pixels


@dataclass(frozen=True, eq=False)
class Half:
    """One side of a figure, as maps (out, up).

    Attributes:
        thickness: how much solid lies behind each pixel.
        depth: how far forward the bulk of that is.
        back, front: where it begins and ends.
    """

    thickness: Floats
    depth: Floats
    back: Floats
    front: Floats

    @property
    def height(self) -> int:
        return int(self.thickness.shape[1])

    @cached_property
    def mask(self) -> Mask:
        """The silhouette."""
        return self.thickness > 0

    @cached_property
    def radii(self) -> Floats:
        """How far each pixel is from the outline. The midline is no part of that."""
        radii: Floats = ndimage.distance_transform_edt(np.pad(self.mask, ((0, 0), (1, 1))))[:, 1:-1]
        return radii

    @cached_property
    def inner(self) -> Mask:
        """Each row's first stretch of silhouette: the trunk or a leg, without a hand that hangs beside it."""
        starts = np.diff(self.mask.astype(int), axis=0, prepend=0) > 0
        inner: Mask = self.mask & (starts.cumsum(0) == 1)
        return inner

    @cached_property
    def widths(self) -> Ints:
        """(up,) where that stretch ends."""
        widths: Ints = self.mask.argmax(0) + self.inner.sum(0)
        return widths

    @cached_property
    def centres(self) -> Floats:
        """(up, 3) the middle of that stretch, by its bulk. Empty rows are bridged."""
        bulk = self.inner * self.thickness**2
        rows, full = np.arange(self.height), np.flatnonzero(bulk.any(0))
        if not full.size:
            return np.outer(rows, (0.0, 1.0, 0.0))
        out, forward = (
            np.interp(rows, full, (bulk * values).sum(0)[full] / bulk.sum(0)[full])
            for values in (np.arange(len(bulk))[:, None], self.depth)
        )
        return np.column_stack([ndimage.median_filter(out, 5), rows, ndimage.median_filter(forward, 5)])

    def centre(self, up: float) -> Floats:
        """(3,) the middle of the trunk's half, or of the leg, at a height."""
        return np.array([self.centres[self.row(up), 0], up, self.centres[self.row(up), 2]])

    def row(self, up: float) -> int:
        """The row nearest to a height."""
        return min(max(round(up), 0), self.height - 1)

    def shared_with(self, other: Half) -> Half:
        """What both sides have, which leaves out a thing held in one hand."""
        depth = np.where(self.thickness < other.thickness, self.depth, other.depth)
        back, front = np.maximum(self.back, other.back), np.minimum(self.front, other.front)
        return Half(np.minimum(self.thickness, other.thickness), depth, back, front)


@dataclass(frozen=True, eq=False)
class View:
    """A volume stood up along one axis, and looked at along another.

    Attributes:
        axes: (3, 3) whose rows are its left, up and forward in model space.
        origin: (3,) the place (0, 0, 0) in model space.
        step: the side of a voxel there.
        symmetry: the share of the silhouette that its mirror image covers.
        length: from back to front, of the middle nine tenths of the bulk.
    """

    axes: Floats
    origin: Floats
    step: float
    left: Half
    right: Half
    symmetry: float
    length: float

    @cached_property
    def both(self) -> Half:
        return self.left.shared_with(self.right)

    def place(self, points: Floats) -> Floats:
        """Points (..., 3) of model space as (left, up, forward)."""
        places: Floats = (points - self.origin) @ self.axes.T / self.step
        return places


def views(volume: Volume) -> Iterator[View]:
    """The 24 ways in which a model can stand and face. Each is followed by the same from behind."""
    shape, weights = np.array(volume.solid.shape), volume.core**4 * volume.solid
    for along in (2, 1, 0):
        solid, weight = np.moveaxis(volume.solid, along, 2), np.moveaxis(weights, along, 2)
        last = shape[along] - 1
        depth = weight @ np.arange(last + 1, dtype=np.float32) / (weight.sum(2) + 1e-30)
        maps = np.stack([_without_sheets(solid.sum(2)), depth, solid.argmax(2), last - solid[..., ::-1].argmax(2)])
        maps = _patched(maps)
        bulk = solid.sum((0, 1)).cumsum()
        length = float(np.ptp(np.searchsorted(bulk, bulk[-1] * np.array([0.05, 0.95]))))
        first, second = (axis for axis in range(3) if axis != along)
        for across, upward, laid in ((first, second, maps), (second, first, maps.swapaxes(1, 2))):
            fold, symmetry = _mirror(laid[0] > 0)
            # A staff that one hand holds may reach below the soles or above the head.
            rows = np.flatnonzero(laid[0, : fold // 2 + 1].any(0) & laid[0, (fold + 1) // 2 :].any(0))
            for sign in (1, -1):
                upright = np.arange(rows[0], rows[-1] + 1)[::sign]
                upright = upright[_plinth(laid[0][:, upright], fold // 2) :]
                for facing in (1, -1):
                    up, forward = sign * np.eye(3)[upward], facing * np.eye(3)[along]
                    axes = np.array([np.cross(up, forward), up, forward])
                    seen = laid[:, :, upright]
                    if facing < 0:
                        seen = np.stack([seen[0], last - seen[1], last - seen[3], last - seen[2]])
                    left, right = _halves(seen, fold)[:: int(axes[0, across])]
                    corner = np.zeros(3)
                    corner[[across, upward, along]] = fold / 2, upright[0], last * (facing < 0)
                    origin = volume.middle + (corner - (shape - 1) / 2) * volume.step
                    yield View(axes, origin, volume.step, left, right, symmetry, length)


def _without_sheets(thickness: Ints) -> Ints:
    """A map of thickness without what is thin and wide, such as a cape, unless that is nearly all there is."""
    thin = (thickness > 0) & (thickness <= _SHEET)
    wide = ndimage.binary_opening(thin, np.ones((7, 7), bool))
    sheets = ndimage.binary_dilation(wide, np.ones((3, 3), bool), iterations=12, mask=thin)
    bare: Ints = thickness * ~sheets
    return thickness if sheets.sum() > 0.8 * np.count_nonzero(thickness) else bare


def _patched(maps: Floats) -> Floats:
    """Maps (4, across, up) with small holes, which would pass for armpits, filled from their rims."""
    empty = maps[0] == 0
    gaps = ndimage.label(empty & ndimage.binary_fill_holes(~empty))[0]
    holes = (gaps > 0) & (np.bincount(gaps.ravel())[gaps] <= _PINHOLE)
    across, up = ndimage.distance_transform_edt(empty, return_distances=False, return_indices=True)
    return np.where(holes, maps[:, across, up], maps)


def _plinth(thickness: Floats, midline: int) -> int:
    """How many of the lowest rows are a statue's base: solid between the feet, and suddenly far broader than they."""
    areas = thickness.sum(0)
    rows = np.arange(len(areas) // 4 if len(areas) > 8 else 0)
    tops = rows[(areas[rows] > 3 * areas[rows + 1]) & (thickness[midline, rows] > 0) & (areas[rows + 1] > 0)]
    return int(tops[-1]) + 1 if tops.size else 0


def _mirror(mask: Mask) -> tuple[int, float]:
    """Twice the column about which a silhouette is most nearly symmetric, and the share of it that is."""
    spectrum = np.fft.rfft(mask, 2 * len(mask), axis=0)
    overlaps = np.fft.irfft((spectrum**2).sum(1)).round()
    return int(overlaps.argmax()), float(overlaps.max() / mask.sum())


def _halves(maps: Floats, fold: int) -> list[Half]:
    """Maps (4, across, up) cut in two equal sizes, each with an empty column at the outside."""
    sides = maps[:, (fold + 1) // 2 :], maps[:, fold // 2 :: -1]
    width = max(side.shape[1] for side in sides) + 1
    return [Half(*np.pad(side, ((0, 0), (0, width - side.shape[1]), (0, 0)))) for side in sides]
