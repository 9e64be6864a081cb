"""What glTF has no place for is kept, with a version, under "supple" in the `extras` of its owner."""

import contextlib
from collections.abc import Iterator

from supple.errors import InvalidValueError
from supple.formats.gltf.tree import Json, dig, without

KEY, VERSION = "supple", 1


def ours_in(owner: Json) -> Json | None:
    """Supple's extras, of whatever version."""
    ours = dig(owner, "extras", KEY)
    return ours if isinstance(ours, dict) else None


def without_ours(owner: Json) -> Json:
    """`owner` without Supple's extras. Those of a later version ride along unread."""
    if dig(owner, "extras", KEY, "version") != VERSION:
        return owner
    others = without(owner["extras"], KEY)
    return without(owner, "extras") | ({"extras": others} if others else {})


def with_ours(owner: Json, ours: Json) -> Json:
    """`owner` with `ours` among its extras, unless that is empty."""
    if not ours:
        return owner
    others = owner.get("extras", {})
    others = others if isinstance(others, dict) else {"value": others}
    return owner | {"extras": others | {KEY: {"version": VERSION, **ours}}}


@contextlib.contextmanager
def reading(place: str = "") -> Iterator[None]:
    """Turn the slips of reading extras of the wrong shape into one error."""
    try:
        yield
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        detail = str(error) if isinstance(error, InvalidValueError) else repr(error)
        raise InvalidValueError(f"{place}extras.{KEY} is damaged: {detail:.200}") from None
