"""A different name for each source's output, even on a disk that ignores case."""

import hashlib
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from supple.formats.files import safe_name

Claim = tuple[str, str]  # a source's absolute path or built-in name, and the name that it wants


def assigned(claims: Sequence[Claim], given: Mapping[Claim, str], joiner: str, reserved: str) -> dict[Claim, str]:
    """The names that were `given` before, and one for each new claim. Their order makes no difference.

    A source gets the name that it wants unless that is taken, or wanted by another. Then it adds what tells them apart:
    its suffix, or the folders above it, with `joiner` between.
    """
    names, taken = dict(given), {_folded(name) for name in (*given.values(), reserved)}
    stems = Counter(_without_suffix(path) for path in {path for path, _ in (*given, *claims)})
    waiting = {claim: _choices(*claim, stems[_without_suffix(claim[0])] > 1) for claim in claims if claim not in given}
    while waiting:
        asked = {claim: joiner.join(map(safe_name, next(choices))) for claim, choices in waiting.items()}
        rivals = Counter(map(_folded, asked.values()))
        for claim, name in asked.items():
            if rivals[_folded(name)] == 1 and _folded(name) not in taken:
                names[claim] = name
                taken.add(_folded(name))
                del waiting[claim]
    return names


def _choices(path: str, wanted: str, has_twin: bool) -> Iterator[list[str]]:
    """The parts of ever longer names, without end. A twin is in the same folder, and differs only by its suffix."""
    *folders, stem = wanted.split("/")
    yield [*folders, stem]
    if has_twin:
        stem += Path(path).suffix.replace(".", "_")
        yield [*folders, stem]
    above = Path(path).parts[1 : -1 - len(folders)]
    for start in reversed(range(len(above))):
        yield [*above[start:], *folders, stem]
    for attempt in itertools.count():
        yield [*folders, f"{stem}_{hashlib.sha256(ascii((attempt, path, wanted)).encode()).hexdigest()[:6]}"]


def _without_suffix(path: str) -> str:
    return _folded(path.removesuffix(Path(path).suffix))


def _folded(name: str) -> str:
    return name.upper().casefold()
