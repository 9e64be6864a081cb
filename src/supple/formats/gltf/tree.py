"""Looking into JSON, and making changed copies of it."""

import re
from collections.abc import Callable
from typing import Any, TypeAlias, TypeGuard

from supple.errors import InvalidValueError

Json: TypeAlias = dict[str, Any]
Place: TypeAlias = tuple[str | int, ...]  # the keys and indices that lead to a value

MAX_NESTING = 100


def mapped(value: Any, change: Callable[[Any, Place], Any], place: Place = ()) -> Any:
    """A deep copy of `value` in which every part, innermost first, is what `change` makes of it."""
    if len(place) > MAX_NESTING:
        raise InvalidValueError(f"the JSON in {spelled(place[:3])} is nested more than {MAX_NESTING} deep")
    if isinstance(value, dict):
        value = {key: mapped(part, change, (*place, key)) for key, part in value.items()}
    elif isinstance(value, list):
        value = [mapped(part, change, (*place, i)) for i, part in enumerate(value)]
    return change(value, place)


def copied(value: Any) -> Any:
    """A copy of all the objects and lists in `value`."""
    return mapped(value, lambda part, _: part)


def dig(value: Any, *keys: str) -> Any:
    """`value[key][key]...` in JSON of unknown shape, or None where it has no such thing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def objects(value: Any) -> list[Json]:
    """What should be a list of objects, with an empty one in place of anything else."""
    return [part if isinstance(part, dict) else {} for part in value] if isinstance(value, list) else []


def pointed_at(value: Any, pointer: str) -> Any:
    """The part of `value` that a JSON pointer such as "/nodes/0" names, or None."""
    for step in pointer.split("/")[1:]:
        if isinstance(value, list) and re.fullmatch("[0-9]{1,9}", step) and int(step) < len(value):
            value = value[int(step)]
        else:
            value = dig(value, step.replace("~1", "/").replace("~0", "~"))
    return value


def without(spec: Json, *keys: str) -> Json:
    """A shallow copy of `spec` that lacks `keys`."""
    return {key: value for key, value in spec.items() if key not in keys}


def put(spec: Json, key: str, value: Any) -> None:
    """Set `key`, or remove it if `value` is empty: glTF allows no empty lists."""
    if value:
        spec[key] = value
    else:
        spec.pop(key, None)


def is_index(value: Any, count: int) -> TypeGuard[int]:
    """Whether `value`, of any type, picks one of `count` things."""
    return type(value) is int and 0 <= value < count


def spelled(place: Place) -> str:
    """Such as `meshes[0].primitives`, always on one line."""
    steps = (f".{key:.40}" if isinstance(key, str) and key.isidentifier() else f"[{key!r:.40}]" for key in place)
    return "".join(steps).removeprefix(".")
