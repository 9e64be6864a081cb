"""The HIERARCHY section of a BVH file."""

import re

from supple.formats.bvh.layout import END_SUFFIX, POSITIONS, ROTATIONS, SCALES, Node
from supple.formats.bvh.scanner import Scanner, pattern, word_at
from supple.formats.files import MAX_DEPTH, MAX_JOINTS
from supple.formats.text import quoted

_CHANNEL_NAMES = {name.lower().encode(): name for name in (*POSITIONS, *ROTATIONS, *SCALES)}

# A name is the rest of its line, short of a brace that ends the line or that a keyword or a comment follows.
_NAME = rb"([^\r\n]*?)(?=[\r\n]|\{[ \t]*+(?:[\r\n#]|//|OFFSET\s|CHANNELS\s))"
_HIERARCHY = pattern(rb"HIERARCHY\b:?")
_JOINT = pattern(rb"(?:ROOT|JOINT)\b" + _NAME)
_END_SITE = pattern(rb"End(?:[ \t_]*Site)?\b" + _NAME)
_OPEN, _CLOSE = pattern(rb"\{"), pattern(rb"\}")
_OFFSET = pattern(rb"OFFSET\b")
_CHANNELS = pattern(rb"CHANNELS\s++(\d{1,9})((?:[\s,]++[XYZ](?:position|rotation|scale)\b)*+)")


def parse_hierarchy(scanner: Scanner) -> list[Node]:
    """The nodes of every ROOT. It leaves the scanner after the last one."""
    if not scanner.take(_HIERARCHY) and not _JOINT.match(scanner.data, scanner.place):
        raise scanner.unexpected("HIERARCHY, with which a BVH file begins")
    nodes: list[Node] = []
    while not nodes or _JOINT.match(scanner.data, scanner.place):
        _parse_tree(scanner, nodes)
    return nodes


def _parse_tree(scanner: Scanner, nodes: list[Node]) -> None:
    unclosed: list[int] = []
    _open(scanner, Node(_name(scanner.expect(_JOINT, "ROOT")), -1), nodes, unclosed)
    while unclosed:
        node, place = nodes[unclosed[-1]], scanner.place
        if not node.offset and scanner.take(_OFFSET):
            node.offset = tuple(scanner.number("three numbers after OFFSET") for _ in range(3))
        elif not node.channels and (found := scanner.take(_CHANNELS)):
            node.channels = _channels(scanner, found)
        elif scanner.take(_CLOSE):
            if not node.offset:
                raise scanner.error(f"{quoted(node.name)} has no OFFSET; add one", place)
            unclosed.pop()
        elif found := scanner.take(_JOINT):
            _open(scanner, Node(_name(found), unclosed[-1]), nodes, unclosed)
        elif scanner.take(_END_SITE):
            _open(scanner, Node(node.name + END_SUFFIX, unclosed[-1], is_end_site=True), nodes, unclosed)
        else:
            raise scanner.unexpected(f"JOINT, End Site or the }} that closes {quoted(node.name)}")


def _open(scanner: Scanner, node: Node, nodes: list[Node], unclosed: list[int]) -> None:
    if len(nodes) == MAX_JOINTS:
        raise scanner.error(f"the file is over the limit of {MAX_JOINTS:,} joints")
    if len(unclosed) == MAX_DEPTH:
        raise scanner.error(f"the joints are nested deeper than the limit of {MAX_DEPTH:,}")
    if not scanner.take(_OPEN):
        raise scanner.unexpected(f"{{ after {quoted(node.name)}")
    unclosed.append(len(nodes))
    nodes.append(node)


def _name(found: re.Match[bytes]) -> str:
    return found[1].strip().decode(errors="replace")


def _channels(scanner: Scanner, found: re.Match[bytes]) -> tuple[str, ...]:
    channels = tuple([_CHANNEL_NAMES[word] for word in found[2].lower().replace(b",", b" ").split()])
    if len(channels) < int(found[1]):
        word = word_at(scanner.data, scanner.place)
        if word and word.upper() not in ("JOINT", "END", "}"):
            raise scanner.error(f"{quoted(word)} is no channel; use {', '.join(_CHANNEL_NAMES.values())}")
    if len(channels) != int(found[1]):
        raise scanner.error(f"CHANNELS says {int(found[1])}, but names {len(channels)}; correct it", found.start())
    if len(set(channels)) < len(channels) and not _is_proper_euler(channels):
        raise scanner.error("CHANNELS names one channel twice; correct it", found.start())
    return channels


def _is_proper_euler(channels: tuple[str, ...]) -> bool:
    """Whether the only repeat is in three rotations such as ZXZ."""
    turns = [name for name in channels if name in ROTATIONS]
    return len(turns) == 3 and turns[0] == turns[2] != turns[1] and len(set(channels)) == len(channels) - 1
