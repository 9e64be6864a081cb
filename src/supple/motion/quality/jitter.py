"""Jitter: a joint keeps shaking, faster than a body moves."""

import numpy as np

from supple.maths import curves, vector
from supple.maths.arrays import Floats
from supple.motion.quality.report import Finding, centimetres
from supple.motion.quality.signals import around, spans, strided, strides
from supple.motion.quality.take import Take

_LEAST = 0.007  # metres
_HIDDEN = 0.2  # so much of a joint's own move in a frame may be roughness, as between sparse keys
_LASTING = 0.33  # seconds, for two thirds of which a tremor must go on
_PAUSE = 0.3
_LOWER_THIRD = 2.2  # the mean of such products over the one that a third of them are below
_NOISE_GAIN = 56  # the mean product of neighbouring fourth differences of white noise, negated


def jitter(take: Take) -> tuple[float | None, list[Finding]]:
    """The strongest tremor in metres, and the findings."""
    if take.clip.duration < _LASTING or len(take) < 14:
        return None, []
    worst, least, findings = 0.0, _LEAST * take.build.scale, []
    moving = np.flatnonzero(take.steps.any((0, 2)))
    joints = moving % len(take.build.skeleton)
    for joint in np.unique(joints).tolist():
        tremor = _tremor(take.steps[:, moving[joints == joint]], take.rate, _HIDDEN)
        if tremor.max() > min(worst, least):
            tremor = np.minimum(tremor, _tremor(take.seen(joint), take.rate, 0))
            worst = max(worst, float(tremor.max()))
        for start, end in spans(tremor > 0.6 * least, _PAUSE * take.rate):
            if np.count_nonzero(tremor[start:end] > least) > _LASTING / 2 * take.rate:
                size, frames = tremor[start:end].max(), (start, end - 1)
                does = f"shakes by {centimetres(size)}"
                findings.append(take.finding("jitter", joint, frames, size, "m", does, "--smooth"))
    return worst, findings


def _tremor(steps: Floats, rate: float, hidden: float) -> Floats:
    """(frame,): the size of the noise in any of some signals, from their `steps` (frame - 1, signal, 3)."""
    tremor: Floats = np.max([_noise(steps, stride, rate, hidden) for stride in strides(rate)], axis=0)
    return tremor


def _noise(steps: Floats, stride: int, rate: float, hidden: float) -> Floats:
    """Fourth differences leave next to nothing of real motion, and turn about at each frame only if they are noise."""
    if len(steps) < 13 * stride:
        return np.zeros(len(steps) + 1)
    rough = moves = strided(steps, stride)
    for _ in range(3):
        rough = rough[stride:] - rough[:-stride]
    reversal = -vector.dot(rough[stride:], rough[:-stride]) / _NOISE_GAIN
    allowed = hidden * curves.smooth(vector.length(moves), 2 * stride, level=True)[2 * stride : -2 * stride]
    excess = np.maximum(reversal - allowed**2, 0).max(1)
    radius = max(round(_LASTING / 2 * rate), 6 * stride)
    margin = min(radius, (len(excess) - 1) // 2)
    centres = np.clip(np.arange(len(steps) + 1) - 5 * stride // 2, margin, len(excess) - 1 - margin)
    third = 2 * radius // 3
    lasting = np.partition(excess[around(centres, radius, 1, len(excess))], third, axis=1)[:, third]
    noise: Floats = np.sqrt(lasting * _LOWER_THIRD)
    return noise
