"""A world's sounds as one stream of samples."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from supple.errors import InvalidValueError
from supple.maths.arrays import Floats, checked, whole
from supple.scene.parts.sound import Cue, Sounding
from supple.scene.wav import RATE
from supple.scene.world import World

MAX_VOICES, MAX_READ = 1024, 600 * RATE

_FADE = RATE // 200  # samples in which a voice gives way to another
_MOST_LAG = RATE // 10
_KNEE = 0.7  # the loudest that passes unchanged


@dataclass(eq=False)
class _Voice:
    """A cue that plays from the sample `start` to before `end`."""

    cue: Cue
    start: int
    end: int
    is_cut: bool = False

    def loudness(self, at: int) -> float:
        """Roughly: most sounds die away."""
        return float(self.cue.gains.max()) * min((self.end - at) / (self.end - self.start), 1.0)

    def add_to(self, out: Floats, first: int) -> None:
        """`out` (sample, 2) begins at the sample `first`."""
        at, samples = np.arange(max(self.start, first), min(self.end, first + len(out))), self.cue.samples
        if len(at):
            share, index = np.modf((at - self.start) * self.cue.speed)
            before, after = (samples[np.minimum(index.astype(int) + i, len(samples) - 1)] for i in (0, 1))
            fade = np.minimum((self.end - at) / _FADE, 1)[:, None] if self.is_cut else 1
            out[at[0] - first : at[-1] + 1 - first] += (
                (before + (after - before) * share[:, None]) * fade * self.cue.gains
            )


class Mixer:
    """Plays a world's sounds from its present time on, in stereo. A world feeds only its latest mixer.

    Args:
        voices: the most that sound at once. One more takes the place of the quietest, or is left out if it is that.

    Attributes:
        rate: samples a second.
        is_silent: whether the scene has no sounds.
    """

    rate = RATE

    def __init__(self, world: World, *, voices: int = 32) -> None:
        if not isinstance(world, World):
            raise InvalidValueError(f"a Mixer takes a World, such as World(scene), not {world!r:.60}")
        self._clock, self._most = world.clock, whole("voices", voices, 1, MAX_VOICES)
        self._voices: list[_Voice] = []
        self._cursor = 0
        sounds = world.systems(Sounding).values()
        for sound in sounds:
            sound.connect(self._play)
        self._cursor, self.is_silent = round(world.clock.shown_time * RATE), not sounds

    def read(self, frames: int) -> Floats:
        """(frames, 2) float32: the next samples for a live device, which may run ahead of the world or behind it.

        A sound whose time has been read already starts at once. What would be over 0.1 s late is skipped.
        """
        frames = whole("frames", frames, 0, MAX_READ)
        now = round(self._clock.shown_time * RATE)
        if self._cursor + frames < now - _MOST_LAG:
            self._cursor = now - frames
        return self._mix(frames)

    def until(self, time: float) -> Floats:
        """(sample, 2) float32: every sample that is not yet read, up to a `time` that the world has reached."""
        frames = max(round(float(checked("time", time, (), np.float64)) * RATE) - self._cursor, 0)
        return self._mix(whole("the samples in one call", frames, 0, MAX_READ))

    def _play(self, cue: Cue) -> None:
        start = max(round(cue.time * RATE), self._cursor)
        voice = _Voice(cue, start, start + math.ceil(len(cue.samples) / cue.speed))
        rivals = [other for other in self._voices if other.end > start and not other.is_cut]
        if len(rivals) >= self._most:
            quietest = min(rivals, key=lambda other: other.loudness(start))
            if quietest.loudness(start) >= voice.loudness(start):
                return
            quietest.end, quietest.is_cut = min(quietest.end, start + _FADE), True
        self._voices.append(voice)

    def _mix(self, frames: int) -> Floats:
        out = np.zeros((frames, 2), np.float32)
        for voice in self._voices:
            voice.add_to(out, self._cursor)
        self._cursor += frames
        self._voices = [voice for voice in self._voices if voice.end > self._cursor]
        # Many voices together ease toward full scale, and never clip.
        plain = np.clip(out, -_KNEE, _KNEE)
        eased: Floats = plain + (1 - _KNEE) * np.tanh((out - plain) / (1 - _KNEE))
        return eased
