"""Real time, frame by frame."""

from __future__ import annotations

import time
from collections import deque

_EARLY = 0.98  # of a refresh: where v-sync works, it is the one that waits
_AVERAGED = 1.0  # seconds


class Pacer:
    """Measures frames, and sleeps in place of a v-sync that does not wait, as in a hidden or a remote window."""

    def __init__(self, refresh_rate: float) -> None:
        self._period, self._due = _EARLY / refresh_rate, time.perf_counter()
        self._starts = deque([self._due])

    @property
    def rate(self) -> float:
        """Frames a second, of late."""
        return (len(self._starts) - 1) / (self._starts[-1] - self._starts[0] or 1)

    def next_frame(self, *, waits: bool) -> float:
        """Seconds since the last frame began. If it `waits`, frames come no faster than the display shows them."""
        now = time.perf_counter()
        self._due = max(self._due + self._period, now) if waits else now
        if self._due > now:
            time.sleep(self._due - now)
        self._starts.append(time.perf_counter())
        while len(self._starts) > 2 and self._starts[-1] - self._starts[0] > _AVERAGED:
            self._starts.popleft()
        return self._starts[-1] - self._starts[-2]
