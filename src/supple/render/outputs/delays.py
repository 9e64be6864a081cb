"""Frame times for formats that count in whole ticks."""

import itertools
from collections.abc import Iterator


def delays(step: float, ticks_a_second: int) -> Iterator[int]:
    """Whole ticks for frames `step` seconds apart. No frame is ever more than half a tick from its true time."""
    for frame in itertools.count():
        yield round((frame + 1) * step * ticks_a_second) - round(frame * step * ticks_a_second)
