"""Finding the skeleton that an AMC file was made for."""

import re
from pathlib import Path

from supple.errors import file_error

_HEADER_BYTES = 4096
_NAMED = re.compile(rb"([^\\/\r\n]+)\.asf\b", re.IGNORECASE)
_LISTED = 5


def skeleton_beside(path: Path, data: bytes) -> Path:
    """The ASF file in the folder of the AMC file at `path`, whose bytes are `data`. Letter case is ignored.

    It is the one with the same stem, or with the subject's name that begins the stem (`16.asf` for `16_15.amc`),
    or the one that the header names, or the only one there.
    """
    try:
        found = sorted(other for other in path.parent.iterdir() if other.suffix.lower() == ".asf")
    except OSError:
        raise file_error(path, "its folder cannot be searched for the .asf skeleton; check the permissions") from None
    by_stem = {other.stem.casefold(): other for other in found if not other.name.startswith("._")}
    for stem in _likely_stems(path.stem, data):
        if stem.casefold() in by_stem:
            return by_stem[stem.casefold()]
    if len(by_stem) == 1:
        return next(iter(by_stem.values()))
    names = ", ".join(other.name for other in found[:_LISTED]) + ", ..." * (len(found) > _LISTED)
    problem = f"cannot tell which skeleton is its own ({names})" if by_stem else "there is no .asf skeleton beside it"
    raise file_error(path, f"{problem}; put its skeleton in the same folder as {path.stem}.asf")


def _likely_stems(stem: str, data: bytes) -> list[str]:
    prefixes = [stem[: mark.start()] for mark in re.finditer(r"[-_. ]", stem)]
    named = [name.decode(errors="replace") for name in _NAMED.findall(data[:_HEADER_BYTES])]
    # With no folder before it, the name follows the header's own words.
    endings = [name.split(maxsplit=skip)[-1] for name in named if name.strip() for skip in range(3)]
    return [stem, *reversed(prefixes), *endings]
