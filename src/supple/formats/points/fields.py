"""A recording from named fields, as an .npz file and a JSON object have them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from supple.errors import InvalidValueError
from supple.formats.points.recording import NAMES, RATES, Bones, Recording, plain, timed
from supple.formats.text import quoted
from supple.maths.arrays import checked, positive

VERSION = 1


def key_among(keys: Iterable[str], wanted: Iterable[str]) -> str | None:
    """The first of the `wanted` words that is one of `keys`, as it is spelled there."""
    spellings = {plain(key): key for key in keys}
    return next((spellings[word] for word in wanted if word in spellings), None)


def no_points(keys: Iterable[str]) -> InvalidValueError:
    """The error for a file that has only these other fields."""
    held = ", ".join(map(quoted, list(keys)[:8])) or "nothing"
    return InvalidValueError(f'it has no joint positions, which should be named "positions"; it holds {held}')


def described(recording: Recording, keys: list[str], value_of: Callable[[str], Any]) -> Recording:
    """`recording` with what the other fields say. Only those that are needed are asked for."""

    def field(*words: str) -> Any:
        return None if (key := key_among(keys, words)) is None else value_of(key)

    if (names := field(*NAMES)) is not None:
        recording = replace(recording, names=as_names(names))
    if (fps := field(*RATES)) is not None:
        recording = replace(recording, fps=positive("its frame rate", _single(fps)))
    if (parents := field("parents")) is not None:
        tree = checked("its parents", parents, (None,), np.int64).tolist()
        pairs = [(parent, i) for i, parent in enumerate(tree) if parent >= 0]
        recording = replace(recording, bones=Bones(pairs) if pairs else None)
        if (version := _single(field("version"))) is not None and key_among(keys, ["positions"]):
            if version != VERSION:
                raise InvalidValueError(f"it has version {version}, and this release of Supple reads version {VERSION}")
            roles = {role: i for i, role in enumerate(as_names(field("roles"))) if role} if "roles" in keys else {}
            recording = replace(recording, bones=Bones(pairs, roles=roles) if pairs else None)
            recording = replace(recording, unit="m", up="y", exact=True)
    if isinstance(unit := _single(field("unit", "units")), str):
        recording = replace(recording, unit=unit)
    if isinstance(up := _single(field("up")), str):
        recording = replace(recording, up=up)
    if (times := field("times", "timestamps")) is not None:
        recording = timed(recording, checked("its times", times, (None,), np.float64), seconds=True)
    return recording


def as_names(names: Any) -> list[str]:
    """From a list or an array of text."""
    listed = names.tolist() if isinstance(names, np.ndarray) else names
    if not isinstance(listed, list) or not all(isinstance(name, str | bytes) for name in listed):
        raise InvalidValueError("its names must be a list of text, one for each joint")
    return [
        (name if isinstance(name, bytes) else name.encode(errors="replace")).decode(errors="replace") for name in listed
    ]


def _single(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.item() if value.size == 1 else value.ravel()[:2].tolist()
    return value
