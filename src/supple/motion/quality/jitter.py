"""Jitter: a joint keeps shaking, faster than a body moves."""

import numpy as np

from supple.maths import vector
from supple.maths.arrays import Floats
from supple.motion.quality.report import Finding, centimetres
from supple.motion.quality.signals import around, spans, strided, strides
from supple.motion.quality.take import Take

_LEAST = 0.004  # metres
_HIDDEN = 0.005  # seconds: so much of a joint's own travel hides a tremor
_LASTING = 0.33  # seconds over which the median is taken
_PAUSE = 0.3
_NOISE_GAIN = 56  # the mean product of neighbouring fourth differences of white noise, negated


def jitter(take: Take) -> tuple[float | None, list[Finding]]:
    """The strongest tremor in metres, and the findings."""
    if take.clip.duration < _LASTING or len(take) < 10:
        return None, []
    worst, findings = 0.0, []
    moving = np.flatnonzero(take.steps.any((0, 2)))
    joints = moving % len(take.build.skeleton)
    for joint in np.unique(joints).tolist():
        steps = take.steps[:, moving[joints == joint]]
        tremor = np.max([_tremor(steps, stride, take.rate) for stride in strides(take.rate)], axis=0)
        worst = max(worst, float(tremor.max()))
        speed = float(vector.length(steps).max(1).mean()) * take.rate
        for start, end in spans(tremor > _LEAST * take.build.scale + _HIDDEN * speed, _PAUSE * take.rate):
            if end - start > _LASTING / 2 * take.rate:
                size = tremor[start:end].max()
                does = f"shakes by {centimetres(size)}"
                findings.append(take.finding("jitter", joint, (start, end - 1), size, "m", does, "--smooth"))
    return worst, findings


def _tremor(steps: Floats, stride: int, rate: float) -> Floats:
    """(frame,): the size of the noise in any of some signals, from their `steps` (frame - 1, signal, 3).

    Fourth differences leave next to nothing of real motion, and turn about from frame to frame only if they are noise.
    """
    rough = strided(steps, stride)
    for _ in range(3):
        rough = rough[stride:] - rough[:-stride]
    reversal = np.maximum(-vector.dot(rough[stride:], rough[:-stride]), 0).max(1)
    if len(reversal) < 5 * stride:
        return np.zeros(len(steps) + 1)
    radius = max(round(_LASTING / 2 * rate), 6 * stride)
    centres = np.clip(np.arange(len(steps) + 1) - 5 * stride // 2, radius, None)
    centres = np.maximum(np.minimum(centres, len(reversal) - 1 - radius), 0)
    lasting = np.partition(reversal[around(centres, radius, 1, len(reversal))], radius, axis=1)[:, radius]
    return np.sqrt(lasting / _NOISE_GAIN)
