"""A BVH file from any character."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from supple.errors import file_error, warn
from supple.formats.bvh.baking import bake
from supple.formats.bvh.layout import POSITIONS, ROTATIONS, SCALES, Layout, Node
from supple.formats.bvh.tree import Tree
from supple.formats.files import MAX_DECODED_BYTES, check_limit
from supple.maths.arrays import Bools, Floats
from supple.model import Character, Clip, Pose
from supple.model.clip import DEFAULT_FPS, frame_times

_SLOWEST_RATE = 24.0  # between sparser frames, a reader's Euler angles stray from the motion
_DEGREE_DECIMALS, _SCALE_DECIMALS = 4, 6
_LENGTH_DIGITS = 7  # significant ones, in the longest bone
_BYTES_PER_JOINT = 256  # of working arrays, in each frame


def encode(character: Character, path: Path) -> dict[Path, bytes]:
    """The character's last clip, or one frame of its rest pose, with every joint where the character has it."""
    skeleton = character.skeleton
    if not len(skeleton):
        raise file_error(path, "a BVH file needs a joint, and this character has none")
    layout: Layout | None = character.carried.get("bvh")
    clip = character.clips[-1] if character.clips else Clip(skeleton, ())
    times, frame_time = _frames(clip, layout)
    check_limit(path, "bytes of motion", len(times) * len(skeleton) * _BYTES_PER_JOINT, MAX_DECODED_BYTES)
    poses = clip.sample(times)
    channels = layout.channels if layout else {}
    keeps_scale = np.array([not set(SCALES).isdisjoint(channels.get(name, ())) for name in skeleton.names])
    _warn_of_losses(path, character, poses, keeps_scale)

    tree = Tree(character, bake(poses, keeps_scale), layout)
    decimals = _decimals(tree.nodes)
    lines = [
        "HIERARCHY",
        *_hierarchy(tree.nodes, decimals[POSITIONS[0]]),
        "MOTION",
        f"Frames: {len(times)}",
        f"Frame Time: {np.format_float_positional(frame_time, 9, fractional=False, trim='0')}",
        *_rows(tree.values, [decimals[name] for node in tree.nodes for name in node.channels]),
    ]
    return {path: "\n".join([*lines, ""]).encode()}


def _frames(clip: Clip, layout: Layout | None) -> tuple[Floats, float]:
    """The frames' times, and the time from one to the next: the file's own, if the clip's keys still keep to it."""
    own = layout.frame_time if layout and layout.frame_time > 0 else None
    if not clip.duration:
        return np.zeros(1), own or 1 / DEFAULT_FPS
    if own and np.abs(clip.times / own - np.round(clip.times / own)).max() < 1e-3:
        return frame_times(clip.duration, 1 / own), own
    times = frame_times(clip.duration, clip.fps * math.ceil(_SLOWEST_RATE / clip.fps - 0.01))
    return times, float(times[1])


def _warn_of_losses(path: Path, character: Character, poses: Pose, keeps_scale: Bools) -> None:
    if len(character.clips) > 1:
        *dropped, kept = character.clips.names
        listed = ", ".join(map(repr, dropped)) if len(dropped) < 5 else f"the other {len(dropped)}"
        warn(f"{path}: BVH holds one clip; wrote {kept!r} and dropped {listed}")
    losses = {
        "the meshes": bool(character.meshes),
        "the morphs": bool(character.skeleton.morph_names),
        "the events": any(clip.events for clip in character.clips[-1:]),
        "the root motion": any(clip.root_motion for clip in character.clips[-1:]),
        "the animated scale": not np.allclose(poses.scales[:, ~keeps_scale], poses.scales[0, ~keeps_scale], rtol=1e-3),
    }
    if lost := [what for what, is_lost in losses.items() if is_lost]:
        warn(f"{path}: BVH holds only the joints' positions and rotations; dropped {' and '.join(lost)}")


def _decimals(nodes: list[Node]) -> dict[str, int]:
    """For each channel, as many as float32 has to give."""
    longest = max((abs(part) for node in nodes if node.parent >= 0 for part in node.offset), default=0) or 1
    lengths = min(max(_LENGTH_DIGITS - 1 - math.floor(math.log10(longest)), 3), 12)
    kinds = (POSITIONS, lengths), (ROTATIONS, _DEGREE_DECIMALS), (SCALES, _SCALE_DECIMALS)
    return {name: decimals for names, decimals in kinds for name in names}


def _hierarchy(nodes: list[Node], decimals: int) -> Iterator[str]:
    unclosed: list[int] = []
    for index, node in enumerate(nodes):
        yield from _close(unclosed, node.parent)
        indent = "\t" * len(unclosed)
        yield indent + ("End Site" if node.is_end_site else f"{'JOINT' if unclosed else 'ROOT'} {node.name}")
        yield indent + "{"
        yield f"{indent}\tOFFSET {' '.join(f'{part:z.{decimals}f}' for part in node.offset)}"
        if not node.is_end_site:
            yield f"{indent}\tCHANNELS {' '.join([str(len(node.channels)), *node.channels])}"
        unclosed.append(index)
    yield from _close(unclosed, -1)


def _close(unclosed: list[int], parent: int) -> Iterator[str]:
    """The braces that close the nodes below `parent`."""
    while unclosed and unclosed[-1] != parent:
        unclosed.pop()
        yield "\t" * len(unclosed) + "}"


def _rows(columns: list[Floats], decimals: list[int]) -> Iterator[str]:
    # Adding zero turns -0.0 into 0.0.
    rounded = [np.round(column.astype(float), places) + 0.0 for column, places in zip(columns, decimals, strict=True)]
    template = " ".join(f"%.{places}f" for places in decimals)
    return (template % tuple(row.tolist()) for row in np.transpose(rounded))
