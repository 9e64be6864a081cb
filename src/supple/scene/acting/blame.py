"""Laying an error at its key, for what can be checked only once the character is loaded."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

from supple.scene.reading import Place


@dataclass(frozen=True)
class Blame:
    """A `Place` that is None for a part made in Python. `with (blame / key)():` lays errors at that key."""

    place: Place | None

    def __truediv__(self, key: str | int) -> Blame:
        return Blame(self.place and self.place / key)

    def __call__(self) -> contextlib.AbstractContextManager[None]:
        return self.place.blamed() if self.place else contextlib.nullcontext()
