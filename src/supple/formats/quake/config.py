"""A player's `animation.cfg`: a row for each clip, of its first frame, frames, looping frames and rate."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from supple.errors import file_error, warn
from supple.formats.files import check_limit
from supple.formats.quake.parts import MAX_FRAMES, Part
from supple.formats.quake.sequences import Run, distinct
from supple.formats.text import line_error, not_a_number, number, quoted, read_text_bytes

LOWER, UPPER = 0, 1

_MAX_BYTES = 1024**2
_MAX_ROWS = 1_024
_MAX_FPS = 1_000
_HALF = re.compile(r"\b(?:BOTH|TORSO|LEGS)_\w+", re.IGNORECASE)
_WORD = re.compile(r"\w+")
_BLOCK_COMMENT = re.compile(r"//[^\r\n]*|(/\*.*?(?:\*/|\Z))", re.DOTALL)
_LINE_END = re.compile(r"\r\n?|\n")
_MOVED = {"BOTH": (LOWER, UPPER), "LEGS": (LOWER,), "TORSO": (UPPER,)}

# The game knows a row by its place, and only comments name them. Other games order theirs otherwise, so comments win.
_USUAL = [
    f"{half}_{name}"
    for half, names in (
        ("BOTH", "DEATH1 DEAD1 DEATH2 DEAD2 DEATH3 DEAD3"),
        ("TORSO", "GESTURE ATTACK ATTACK2 DROP RAISE STAND STAND2"),
        ("LEGS", "WALKCR WALK RUN BACK SWIM JUMP LAND JUMPB LANDB IDLE IDLECR TURN"),
        ("TORSO", "GETFLAG GUARDBASE PATROL FOLLOWME AFFIRMATIVE NEGATIVE"),
    )
    for name in names.split()
]


class _Row(NamedTuple):
    line: int
    comment: str
    first: int
    length: int  # below zero to play backwards
    looping: int
    fps: float


def player_runs(path: Path, parts: Sequence[Part]) -> list[Run]:
    """The clips of a player whose `parts` begin with the lower and the upper."""
    rows = _rows(path)
    names = [_name(row, place) for place, row in enumerate(rows)]
    halves = [name.partition("_")[0] for name in names]
    firsts = {half: row.first for half, row in zip(halves[::-1], rows[::-1], strict=True)}
    # The rows count through both halves, but the lower file leaves the torso's frames out.
    skipped = max(firsts["LEGS"] - firsts["TORSO"], 0) if {"LEGS", "TORSO"} <= firsts.keys() else 0
    rows = [row._replace(first=row.first - skipped * (half == "LEGS")) for row, half in zip(rows, halves, strict=True)]
    return _fitted(path, parts, rows, names, [_MOVED[half] for half in halves])


def lone_runs(path: Path, part: Part) -> list[Run]:
    """The clips of a model in one piece, each named by the first word of its comment."""
    rows = _rows(path)
    names = [word[0] if (word := _WORD.search(row.comment)) else "" for row in rows]
    return _fitted(path, [part], rows, names, [(0,)] * len(rows))


def _name(row: _Row, place: int) -> str:
    if found := _HALF.search(row.comment):
        return found[0].upper()
    return _USUAL[place] if place < len(_USUAL) else f"TORSO_{place}"


def _fitted(
    path: Path, parts: Sequence[Part], rows: list[_Row], names: list[str], moved: Sequence[Sequence[int]]
) -> list[Run]:
    """The game plays on through frames that a file lacks, so released models have such rows."""
    runs, short = list[Run](), []
    for row, name, members in zip(rows, names, moved, strict=True):
        available = min(len(parts[member].frame_names) for member in members)
        frames = [frame for frame in range(row.first, row.first + max(abs(row.length), 1)) if 0 <= frame < available]
        if len(frames) < max(abs(row.length), 1):
            short.append(f"line {row.line}")
        if frames:
            runs += _looped(name, frames[:: -1 if row.length < 0 else 1], row, members)
    if short:
        places = ", ".join(short[:5]) + ", ..." * (len(short) > 5)
        warn(f"{path}: left out the frames that the model does not have, on {places}")
    return distinct(runs)


def _looped(name: str, frames: list[int], row: _Row, members: Sequence[int]) -> Iterator[Run]:
    """It is the last frames that loop. Where others lead up to them, the loop is also a clip of its own."""
    cycle = frames[-row.looping :] if row.looping > 0 else []
    yield Run(name, dict.fromkeys(members, frames + cycle[:1]), row.fps)
    if 0 < len(cycle) < len(frames):
        yield Run(f"{name}_LOOP", dict.fromkeys(members, cycle + cycle[:1]), row.fps)


def _rows(path: Path) -> list[_Row]:
    text = read_text_bytes(path, _MAX_BYTES).decode()
    text = _BLOCK_COMMENT.sub(lambda found: "\n" * len(_LINE_END.findall(found[1])) if found[1] else found[0], text)
    rows = []
    for line, content in enumerate(_LINE_END.split(text), 1):
        fields, _, comment = content.partition("//")
        # A line that begins with a word is a setting for the game, such as the sound of footsteps.
        if (words := fields.replace('"', " ").split()) and words[0][0] in "+-.0123456789":
            rows.append(_row(path, line, words, comment))
            check_limit(path, "clips", len(rows), _MAX_ROWS)
    if not rows:
        raise file_error(path, "it lists no clips; each needs a row of first frame, frames, looping frames and rate")
    return rows


def _row(path: Path, line: int, words: list[str], comment: str) -> _Row:
    if len(words) < 4:
        found = quoted(" ".join(words))
        raise line_error(path, line, f"expected first frame, frames, looping frames and rate, not {found}")
    values = []
    for word in words[:4]:
        if (value := number(word)) is None:
            raise line_error(path, line, not_a_number(word))
        values.append(value)
    first, length, looping, fps = values
    if any(value % 1 for value in values[:3]) or first < 0 or abs(length) > MAX_FRAMES:
        raise line_error(path, line, f"frames are counted in whole numbers, from 0 to {MAX_FRAMES:,}")
    if fps and not 1 / _MAX_FPS <= fps <= _MAX_FPS:
        raise line_error(path, line, f"the rate is {fps:g}; give frames a second, up to {_MAX_FPS:,}")
    return _Row(line, " ".join([*words[4:], comment]), int(first), int(length), int(looping), fps or 1.0)
