"""The times at which a clip is exported."""

import math

import numpy as np

from supple.maths.arrays import Floats, positive
from supple.model import Clip
from supple.model.clip import frame_times


def even_frames(clip: Clip, fps: float | None) -> tuple[Floats, float]:
    """Times (frame,) from 0, and their rate: `fps`, or the clip's own. Part of a frame may be left at the end."""
    rate = clip.fps if fps is None else positive("fps", fps)
    to_the_end, steps = frame_times(clip.duration, rate), clip.duration * rate
    ends_on_a_frame = abs(steps - (len(to_the_end) - 1)) < 1e-3 + 1e-4 * steps  # files round their times
    if ends_on_a_frame and fps is None:
        return to_the_end, rate
    return np.arange(len(to_the_end) if ends_on_a_frame else math.floor(steps) + 1) / rate, rate
