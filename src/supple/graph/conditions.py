"""A transition's `when`, such as "speed > 0.1 and not crouching"."""

import re
from typing import NamedTuple

from supple.errors import InvalidValueError

_NAME, _NUMBER = r"[^\W\d][\w.]*", r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_COMPARISON = re.compile(rf"({_NAME})\s*(<=|>=|==|!=|<|>)\s*({_NUMBER})", re.IGNORECASE)
_FLAG = re.compile(rf"(not\s+)?({_NAME})")


class Condition(NamedTuple):
    """Passes when `parameter` is on one of the chosen sides of `value`."""

    parameter: str
    value: float
    below: bool
    equal: bool
    above: bool


def parse(when: str | None) -> list[list[Condition]]:
    """The alternatives that "or" parts, each as the conditions that "and" joins."""
    if when is None:
        return [[]]
    if not isinstance(when, str):
        raise InvalidValueError(f'a condition is text, such as "speed > 0.1", not {when!r}')
    return [
        [_condition(part.strip(), when) for part in re.split(r"\sand\s", either)]
        for either in re.split(r"\sor\s", when)
    ]


def _condition(text: str, whole: str) -> Condition:
    if found := _COMPARISON.fullmatch(text):
        name, sign, value = found[1], found[2], float(found[3])
    elif found := _FLAG.fullmatch(text):
        name, sign, value = found[2], "==" if found[1] else "!=", 0.0
    else:
        raise InvalidValueError(
            f"cannot read {text!r} in the condition {whole!r}; "
            'write a comparison such as "speed > 0.1", a name or "not name", and join them with "and" or "or"'
        )
    return Condition(name, value, sign in ("<", "<=", "!="), sign in ("<=", ">=", "=="), sign in (">", ">=", "!="))
