"""Which joint, morph or event is another's mirror image."""

import re
from collections.abc import Iterator

import numpy as np

from supple.maths import vector
from supple.maths.arrays import Floats
from supple.model import Skeleton
from supple.model.roles import opposite

_WORDS = {"left": "right", "Left": "Right", "LEFT": "RIGHT", "左": "右"}
_LETTERS = {"l": "r", "L": "R"}
_OTHER = {a: b for pairs in (_WORDS, _LETTERS) for pair in pairs.items() for a, b in (pair, pair[::-1])}
_WORD = re.compile("|".join(word for pair in _WORDS.items() for word in pair))
_LETTER = re.compile(r"(?<![A-Za-z])[lrLR]|(?<=[a-z])[LR](?![a-z])")
_NEAR = 0.05  # of the rig's size


def other_sides(name: str) -> Iterator[str]:
    """What `name` might be called on the other side, the likeliest first."""
    for pattern in (_WORD, _LETTER):
        for found in reversed(list(pattern.finditer(name))):
            yield name[: found.start()] + _OTHER[found[0]] + name[found.end() :]


def other_side_of_event(name: str) -> str:
    """An event's name with the words for left and right exchanged."""
    return _WORD.sub(lambda found: _OTHER[found[0]], name)


def morph_counterparts(skeleton: Skeleton) -> dict[int, int]:
    """Each morph to its mirror image by name, or to itself."""
    indices, pairs = {name: i for i, name in enumerate(skeleton.morph_names)}, dict[int, int]()
    for name, i in indices.items():
        if i not in pairs:
            other = next((indices[o] for o in other_sides(name) if o in indices and indices[o] not in pairs), i)
            pairs[i], pairs[other] = other, i
    return pairs


def joint_counterparts(skeleton: Skeleton, normal: Floats) -> dict[int, int]:
    """Each joint to its mirror image: by role, else by name, else by place across the plane with this `normal`.

    Images hang from images. What one limb has and the other lacks, such as a prop, is left out.
    """
    places = skeleton.rest.positions().astype(np.float64)
    mirrored = places - 2 * (vector.dot(places, normal) - np.median(vector.dot(places, normal)))[:, None] * normal
    near, pairs = _NEAR * np.ptp(places, axis=0).max(), dict[int, int]()
    role_of = {skeleton.index(name): role for role, name in skeleton.humanoid.items()}

    def image(joint: int, free: list[int]) -> int | None:
        family = skeleton.subtree(joint)
        role = next((opposite(role_of[j]) for j in family if j in role_of), None)
        if role is not None and role in skeleton.humanoid:
            twin = skeleton.index(skeleton.humanoid[role])
            return next((j for j in (twin, *skeleton.ancestors(twin)) if j in free), None)
        by_name = {skeleton.names[j]: j for j in free}
        if named := [by_name[name] for name in other_sides(skeleton.names[joint]) if name in by_name]:
            return named[0]
        distances = {j: float(vector.length(mirrored[joint] - places[j])) for j in free}
        alike = [j for j in free if distances[j] <= near and len(skeleton.subtree(j)) == len(family)]
        return min(alike, key=lambda j: (round(distances[j] / max(near, 1e-12), 2), j != joint), default=None)

    roots = tuple(np.flatnonzero(skeleton.parents < 0).tolist())
    waiting = [(roots, roots)]
    for ours, theirs in waiting:
        for joint in ours:
            if joint not in pairs:
                found = image(joint, [other for other in theirs if other not in pairs])
                if (other := joint if found is None and ours == theirs else found) is not None:
                    pairs[joint], pairs[other] = other, joint
                    waiting.append((skeleton.children(joint), skeleton.children(other)))
    return pairs
