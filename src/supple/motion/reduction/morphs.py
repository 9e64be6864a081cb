"""Fewer keys for morph weights. glTF keys all those of one node together, so they are thinned together."""

from collections.abc import Sequence

import numpy as np

from supple.formats.gltf.keys import GRID
from supple.maths.arrays import Floats
from supple.model import Clip, Track
from supple.model.track import Interpolation
from supple.motion.reduction.error import stretch
from supple.motion.reduction.shells import Shells
from supple.motion.reduction.storage import as_stored, stored_bytes, stored_times
from supple.motion.reduction.times import frames

_GRID_SHARE = 0.2  # of the allowance, which quantising may take


def thinned_morphs(clip: Clip, shells: Shells, times: Floats, allowance: Floats) -> tuple[list[Track], Floats]:
    """The weight tracks, and how much of `allowance` (time,) they use. Those that no mesh shows are left alone."""
    tracks = {track.target: track for track in clip.tracks if track.channel == "weight"}
    spent = np.zeros(len(times))
    if not tracks or not shells.morph_groups:
        return list(tracks.values()), spent
    poses = clip.sample(times)
    reach = (stretch(poses.matrices()).max(0)[:, None] * shells.morph_reach).max(0)  # metres for a weight of 1
    for group in shells.morph_groups:
        if morphs := [morph for morph in group if morph in tracks]:
            own = Clip(clip.skeleton, [tracks.pop(morph) for morph in morphs])
            fewer = _thinned(own, frames(clip), times, reach[morphs], allowance)
            weights = as_stored(fewer).sample(times).weights
            spent = np.maximum(spent, np.abs(weights - poses.weights)[:, morphs] @ reach[morphs])
            tracks |= {track.target: track for track in fewer.tracks}
    return list(tracks.values()), np.minimum(spent, allowance)


def _thinned(clip: Clip, frame_times: Floats, times: Floats, reach: Floats, allowance: Floats) -> Clip:
    """One node's tracks, with keys added where the error is worst until it is small enough."""
    morphs, modes = [track.target for track in clip.tracks], {track.interpolation for track in clip.tracks}
    wanted = clip.sample(times).weights[:, morphs]
    if (np.abs(wanted - clip.skeleton.morph_weights[morphs]) @ reach <= allowance).all():
        return Clip(clip.skeleton, [])
    candidates = frame_times if "cubic" in modes else clip.times
    values = _quantised(clip.sample(candidates).weights[:, morphs], reach.sum() / GRID, allowance.min())
    kept = np.unique([0, len(candidates) - 1])
    while True:
        got = _sampled(candidates[kept], values[kept], times, modes == {"step"})
        excess = np.abs(got - wanted) @ reach - allowance
        if (excess <= 0).all():
            break
        if not len(added := _splits(candidates, kept, times, excess)):
            return clip
        kept = np.union1d(kept, added)
    fewer = Clip(clip.skeleton, _tracks(morphs, candidates[kept], values[kept], modes == {"step"}))
    return min(clip, fewer, key=stored_bytes)


def _quantised(values: Floats, step: float, allowance: float) -> Floats:
    if step > _GRID_SHARE * allowance or np.abs(values).max() > 1:
        return values
    snapped: Floats = np.rint(values * GRID) / np.float32(GRID) + np.float32(0)
    return snapped


def _sampled(keys: Floats, values: Floats, times: Floats, stepped: bool) -> Floats:
    keys = stored_times(keys, "step" if stepped else "linear")
    if stepped:
        return values[np.maximum(np.searchsorted(keys, times, side="right") - 1, 0)]
    return np.column_stack([np.interp(times, keys, column) for column in values.T])


def _splits(candidates: Floats, kept: Floats, times: Floats, excess: Floats) -> Floats:
    """For each span that errs and has keys to spare, the one at its worst moment."""
    spans = np.searchsorted(candidates[kept], times, side="right") - 1
    order = np.lexsort((-excess, spans))
    worst = order[np.unique(spans[order], return_index=True)[1]]
    worst = worst[(excess[worst] > 0) & (spans[worst] >= 0) & (spans[worst] < len(kept) - 1)]
    first, last = kept[spans[worst]] + 1, kept[spans[worst] + 1] - 1
    margin = (last - first) // 16  # never the very end of a long span, or the work would grow as its square
    return np.clip(np.searchsorted(candidates, times[worst]), first + margin, last - margin)[first <= last]


def _tracks(morphs: Sequence[int], times: Floats, values: Floats, stepped: bool) -> list[Track]:
    mode: Interpolation = "step" if stepped else "linear"
    return [Track("weight", morph, times, values[:, [i]], mode) for i, morph in enumerate(morphs)]
