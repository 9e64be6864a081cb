"""Motion blur: the light of several moments in one picture."""

from collections.abc import Iterable

import numpy as np

from supple.maths.arrays import Floats, Ints

SHUTTER = 0.5  # the share of a frame for which it is open, as a film camera's is


def linear(srgb: Floats) -> Floats:
    """The light of sRGB levels, both from 0 to 1."""
    return np.where(srgb <= 0.04045, srgb / 12.92, ((np.maximum(srgb, 0) + 0.055) / 1.055) ** 2.4)


_LINEAR = linear(np.arange(256) / 255).astype(np.float32)
_STEPS = 16_383
_SRGB = np.searchsorted((_LINEAR[1:] + _LINEAR[:-1]) / 2, np.arange(_STEPS + 1) / _STEPS).astype(np.uint8)


def moments(time: float, step: float, count: int) -> Floats:
    """(count,) times spread round `time`, for frames that are `step` seconds apart."""
    return time + SHUTTER * step * ((np.arange(count) + 0.5) / count - 0.5)


def exposed(pictures: Iterable[Ints]) -> Ints:
    """The mean, in linear light, of `pictures` (height, width, 4) whose alpha is not premultiplied."""
    light = cover = np.zeros((), np.float32)
    count = 0
    for picture in pictures:
        alpha = picture[..., 3:].astype(np.float32)
        light, cover, count = light + _LINEAR.take(picture) * alpha, cover + alpha, count + 1
    mean: Ints = _SRGB.take((light * (_STEPS / np.maximum(cover, 1)) + 0.5).astype(np.uint16))
    mean[..., 3:] = cover / count + 0.5
    return mean
