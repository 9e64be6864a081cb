"""Sounds that messages set off. A `Mixer` makes them heard."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar

import numpy as np

from supple.errors import InvalidValueError, unknown_name
from supple.maths import vector
from supple.maths.arrays import Floats, finite
from supple.scene.clock import Tick
from supple.scene.events import Message, MessageKind, check_foot
from supple.scene.fields import Length, Numbers
from supple.scene.system import EFFECTS, Part, System
from supple.scene.wav import RATE, read_wav

if TYPE_CHECKING:
    from supple.scene.world import World

MAX_TIMES = 100_000

_KEPT = 32  # cues, until a mixer comes
_WIDTH = 0.8  # how far a sound at the side leaves the other ear


@dataclass(frozen=True, eq=False, kw_only=True)
class Sound(Part):
    """A WAV `file`, or else a synthesised click, that plays at each message of the kind `on`, and at some `times`.

    Attributes:
        which: only at messages of this name, such as "leftFoot".
        source: only at those from this part.
        pitch: semitones up.
        variation: the most semitones by which each playing is higher or lower, at random.
        reach: metres from the camera beyond which it grows quieter; by default as far as the camera's target.
        frequency: the click's, in hertz.
        length: the click's, in seconds.
    """

    stage: ClassVar[int] = EFFECTS
    on: MessageKind | None = None
    which: str | None = None
    source: str | None = None
    times: Sequence[float] = ()
    file: Path | None = None
    volume: Annotated[float, Numbers(0, 10)] = 1.0
    pitch: Annotated[float, Numbers(-24, 24)] = 0.0
    variation: Annotated[float, Numbers(0, 12)] = 0.0
    reach: Length | None = None
    frequency: Annotated[float, Numbers(20, 10_000)] = 160.0
    length: Annotated[float, Numbers(0.001, 10)] = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        times = finite("times", self.times, np.float64)
        if times.ndim != 1 or len(times) > MAX_TIMES or (times < 0).any():
            raise InvalidValueError(f"times must be a list of seconds, 0 or more, and at most {MAX_TIMES:,} of them")
        if self.on is None and (self.which or self.source or not len(times)):
            raise InvalidValueError('a sound needs a kind of message to play at, such as on = "footfall", or times')

    def start(self, world: World) -> Sounding:
        """See `Part`."""
        with world.blamed(self.name, "source"):
            if self.source not in (None, *world.scene.by_name):
                raise unknown_name("source", self.source, world.scene.by_name)
        with world.blamed(self.name, "which"):
            check_foot(self.on, self.which)
        return Sounding(self, world)


@dataclass(frozen=True, eq=False)
class Cue:
    """One playing of `samples` (sample, 2), from `time` on, `speed` times as fast, with `gains` (2,) left and right."""

    samples: Floats
    time: float
    speed: float
    gains: Floats


class Sounding(System):
    """Turns messages into cues, as the camera would hear them."""

    def __init__(self, sound: Sound, world: World) -> None:
        self._sound, self._world, self._rng = sound, world, world.random(sound.name)
        with world.blamed(sound.name, "file"):
            self._samples = click(sound.frequency, sound.length) if sound.file is None else read_wav(Path(sound.file))
        self._times = deque(sorted(map(float, sound.times)))
        self._unheard: deque[Cue] = deque(maxlen=_KEPT)
        self._play: Callable[[Cue], object] = self._unheard.append
        if sound.on is not None:
            world.events.subscribe(self._hear, sound.on, name=sound.which, source=sound.source)

    def connect(self, play: Callable[[Cue], object]) -> None:
        """Have `play` called with each cue, and first with the last few before now."""
        self._play = play
        while self._unheard:
            play(self._unheard.popleft())

    def step(self, tick: Tick) -> None:
        """See `System`."""
        while self._times and self._times[0] <= tick.time:
            self._cue(self._times.popleft(), np.ones(2))

    def _hear(self, message: Message) -> None:
        if message.kind != "input" or message.value:  # a release is silent
            self._cue(message.time, self._gains(message.place))

    def _cue(self, time: float, gains: Floats) -> None:
        semitones = self._sound.pitch + self._sound.variation * self._rng.uniform(-1, 1)
        self._play(Cue(self._samples, time, 2 ** (semitones / 12), self._sound.volume * gains))

    def _gains(self, place: Sequence[float] | None) -> Floats:
        """(2,): inversely as the distance, and shared between the ears with equal power."""
        seen = self._world.viewpoint
        if place is None or seen is None:
            return np.ones(2)
        ahead, offset = seen.target - seen.eye, np.subtract(place, seen.eye)
        reach, distance = self._sound.reach or math.hypot(*ahead), math.hypot(*offset)
        side = _WIDTH * vector.normalize(offset) @ vector.normalize(vector.cross(ahead, vector.UP))
        gains: Floats = np.sqrt([1 - side, 1 + side]) * (reach / distance if distance > reach else 1.0)
        return gains


def click(frequency: float, length: float) -> Floats:
    """(sample, 2): a knock. Two partials that are no harmonics ring down, under a shorter burst of noise."""
    times = np.arange(round(length * RATE)) / RATE
    through, turn = times / length, 2 * np.pi * frequency * times
    ring = np.sin(turn) + 0.4 * np.sin(2.3 * turn) * np.exp(-5 * through)
    noise = np.convolve(np.random.default_rng(0).uniform(-1, 1, len(times)), np.hanning(9) / 4, "same")
    wave = (ring + noise * np.exp(-10 * through)) * np.exp(-5 * through) * (1 - through)
    return np.broadcast_to((0.5 * wave / np.abs(wave).max()).astype(np.float32)[:, None], (len(times), 2))
