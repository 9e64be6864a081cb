"""What the headings of a table of joint positions mean."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from supple.errors import InvalidValueError
from supple.formats.points import recording as words
from supple.formats.points.recording import plain
from supple.formats.spreadsheet import from_text
from supple.formats.text import quoted

_PART = "|".join(("x", "y", "z", *words.CONFIDENCES))
_STYLES = [
    re.compile(style, re.IGNORECASE | re.DOTALL)
    for style in (
        rf"(?P<name>.+)\.(?P<part>{_PART})",  # hip.x, before all others since Supple's hip.qx is no position
        rf"(?P<name>.+)[ _:/-](?P<part>{_PART})",
        rf"(?P<part>{_PART})[ _.:/-](?P<name>.+)",
        rf"(?P<part>{_PART})(?P<name>\d+)",
        rf"(?P<name>.+?)(?P<part>{_PART})",
    )
]
_UNIT = re.compile(r"[(\[](m|cm|mm|in)[)\]]$", re.IGNORECASE)
_JOINTS = ("joint", "jointname", "name", "landmark", "landmarkname", "keypoint", "bodypart", "point", "marker", "bone")
_JOINT_NUMBERS = ("jointid", "jointindex", "landmarkid", "landmarkindex", "keypointid", "id", "index")
_LONGEST = 300


@dataclass(frozen=True)
class Columns:
    """Where things are in each row.

    Attributes:
        points: for each name, the columns of x, y, z and the confidence, which may be None. A long table has one.
        joint: in a long table, the column that says which joint a row is for.
        stamp: the column of times or frame numbers.
        seconds: how many there are in one of its units; 0 for frame numbers.
    """

    points: dict[str, list[int | None]]
    joint: int | None
    stamp: int | None
    seconds: float
    unit: str | None


def columns_of(cells: Sequence[str]) -> Columns | None:
    """None unless `cells` are the headings of positions."""
    cells = [from_text(cell.lstrip("# ")[:_LONGEST]) for cell in cells]
    headings = [_UNIT.sub("", cell).strip() for cell in cells]
    spellings = {plain(heading): i for i, heading in reversed(list(enumerate(headings)))}

    def column(*wanted: str) -> int | None:
        return next((spellings[word] for word in wanted if word in spellings), None)

    joint = None
    if not (points := _wide(headings)):
        if column("x") is None or column("y") is None:
            return None
        points = {"": [column("x"), column("y"), column("z"), column(*words.CONFIDENCES)]}
        if (joint := column(*_JOINTS, *_JOINT_NUMBERS)) is None:
            raise InvalidValueError('it has columns x and y, but none named "joint" to say whose they are')
    for name, found in points.items():
        if None in found[:3]:
            axis = "xyz"[found.index(None)]
            raise InvalidValueError(
                f"there is no {axis} column{f' for {quoted(name)}' * bool(name)}; all three are needed"
            )
    kinds = ((words.MILLISECONDS, 1e-3), (words.SECONDS, 1.0), (words.FRAMES, 0.0))
    stamp, seconds = next(((column(*keys), s) for keys, s in kinds if column(*keys) is not None), (None, 0.0))
    if joint is not None and stamp is None:
        raise InvalidValueError('it has a row for each joint, but no column named "frame" or "time"')
    units = {m[1].lower() for found in points.values() for i in found[:3] if (m := _UNIT.search(cells[i or 0]))}
    if len(units) > 1:
        raise InvalidValueError(f"its columns are in {' and '.join(sorted(units))}; put them all in one unit")
    return Columns(points, joint, stamp, seconds, units.pop() if units else None)


def _wide(headings: list[str]) -> dict[str, list[int | None]]:
    """By the first style of heading that gives at least two points an x and a y."""
    for style in _STYLES:
        matches = [style.fullmatch(heading) for heading in headings]
        counts = Counter(match["name"].strip() for match in matches if match)
        points: dict[str, list[int | None]] = {}
        spellings: dict[str, str] = {}
        repeated = None
        for i, match in enumerate(matches):
            if match:
                name = match["name"].strip()
                slot = "xyz".index(part) if (part := match["part"].casefold()) in "xyz" else 3
                if counts[name] < 3:  # a rig may have both Head and HEAD, but Head.x and HEAD.y are one point's
                    name = spellings.setdefault(name.casefold(), name)
                spellings.setdefault(name.casefold(), name)
                found = points.setdefault(name, [None] * 4)
                if found[slot] is None:
                    found[slot] = i
                elif slot < 3:
                    repeated = headings[i]
        points = {name: found for name, found in points.items() if found[:3].count(None) < 2}
        if len(points) > 1:
            if repeated:
                raise InvalidValueError(f"two columns are named {quoted(repeated)}")
            return points
    return {}
