"""Finding any creature's legs and soles, and measuring them for kernels."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from supple.errors import InvalidValueError
from supple.maths import quaternion, transform, vector
from supple.maths.arrays import Floats, Ints
from supple.model import Mesh, Skeleton, Skin
from supple.model.anatomy import Anatomy
from supple.model.deform import followers, picked, skinned_points
from supple.model.roles import SIDES, is_humanoid
from supple.model.sole import Sole, outermost

Ends: TypeAlias = tuple[str | int, str | int]
Record: TypeAlias = Any  # one element of a structured array

MOST_JOINTS = 8  # in a leg
_STANDING = 0.12  # of the figure's height; a limb that ends so near to its lowest point stands
_FOOT = 0.2  # of a limb, at most
_ROWS = 12  # of points under a sole, from heel to toe

# A leg's `joints` run from its hip to its foot, and `carriers` are those that move its sole; both end with -1. A
# `loose` foot does not hang from the leg, and a `soft` sole is moved by the leg as well as by the foot. `hinge` is the
# knee's axis in the hip's own axes; `centre`, of the footprint, and `left` are in the foot's. `half_length` and
# `half_width` are the footprint's, which at rest is `ahead` of the hip. The hip could then rise by `slack`.
LEG = np.dtype(
    [(name, "i8", MOST_JOINTS) for name in ("joints", "carriers")]
    + [(name, "i8") for name in ("bones", "loose", "soft")]
    + [(name, "f8", 3) for name in ("hinge", "centre", "left")]
    + [(name, "f8") for name in ("length", "half_length", "half_width", "ahead", "slack")]
)


class Legs(NamedTuple):
    """A creature's build, in metres."""

    parents: Ints
    roots: Ints  # which carry the whole figure
    each: Floats  # (leg,) of LEG
    soles: Floats  # (leg, carrier, 4, point): each point in the carrier's axes, homogeneous, times its weight


def measure(skeleton: Skeleton, meshes: Sequence[Mesh], given: Sequence[Ends] | None) -> Legs:
    """The legs that are `given` by hip and foot; or else a humanoid's; or else the limbs that it stands on at rest."""
    anatomy = Anatomy(skeleton.rest, meshes) if is_humanoid(skeleton.humanoid) else None
    if given is not None:
        chains = [_chain(skeleton, *ends) for ends in given]
    elif anatomy:
        chains = [[anatomy.joints[side + part] for part in ("UpperLeg", "LowerLeg", "Foot")] for side in SIDES]
    else:
        chains = _found(skeleton, meshes)
    if len({joint for chain in chains for joint in chain}) < sum(map(len, chains)):
        raise InvalidValueError("two legs share a joint; begin each below the place where they part")

    each = np.zeros(len(chains), LEG)
    soles = [_measure(leg, skeleton, meshes, anatomy, chain) for leg, chain in zip(each, chains, strict=True)]
    most = max(sole.shape[-1] for sole in soles)
    padded = np.stack([np.pad(sole, [(0, 0), (0, 0), (0, most - sole.shape[-1])], "edge") for sole in soles])
    body = {*(joint for chain in chains for joint in chain), *map(skeleton.index, skeleton.humanoid.values())}
    roots = np.unique([[joint, *skeleton.ancestors(joint)][-1] for joint in body])
    return Legs(skeleton.parents.astype(np.int64), roots, each, np.ascontiguousarray(padded))


def _chain(skeleton: Skeleton, hip: str | int, foot: str | int) -> list[int]:
    top, end = skeleton.index(hip), skeleton.index(foot)
    line = [end, *skeleton.ancestors(end)]
    if top not in line[2:MOST_JOINTS]:
        raise InvalidValueError(f"the foot {foot!r} must hang 2 to {MOST_JOINTS - 1} bones below the hip {hip!r}")
    return line[line.index(top) :: -1]


def _found(skeleton: Skeleton, meshes: Sequence[Mesh]) -> list[list[int]]:
    """Each limb that ends on the floor, from where it leaves the body to the joint that carries its foot."""
    places = skeleton.rest.positions().astype(np.float64)
    skins = {j: followers(meshes, [j], skeleton.rest) for j in range(len(skeleton))}
    lows = {j: min(float(points[:, 1].min()) for _, points in skin) for j, skin in skins.items() if skin}
    lows = lows or dict(enumerate(places[:, 1].tolist()))
    level = min(lows.values()) + _STANDING * (places[:, 1].max() - min(lows.values()))
    tips = [j for j in range(len(skeleton)) if not skeleton.children(j) and skeleton.parents[j] >= 0]
    tips = [j for j in tips if lows.get(j, lows.get(int(skeleton.parents[j]), np.inf)) <= level]

    feet = {}
    for tip in tips:
        line = [tip, *skeleton.ancestors(tip)]
        fork = next((n for n, j in enumerate(line) if _parts_limbs(skeleton, places, j, line[:n])), len(line))
        limb = line[:fork]
        above = np.cumsum([max(places[tip, 1], 0), *vector.length(np.diff(places[limb], axis=0))])
        chain = limb[max(int(np.sum(above <= _FOOT * above[-1])) - 1, 0) :][::-1]
        chain = chain[len(chain) > 4 :][-MOST_JOINTS:]  # the first of four bones is a shoulder blade or a pelvis
        if len(chain) > 2 and abs(places[tip, 0] - places[line[min(fork, len(line) - 1)], 0]) > 0.02 * above[-1]:
            feet[chain[0]] = chain, above[-1]  # a tail ends on the midline
    if not feet:
        raise InvalidValueError('no legs were found on this rig; name them, as in legs=[("thigh_l", "foot_l"), ...]')
    longest = max(length for _, length in feet.values())
    return [chain for chain, length in feet.values() if length > 0.4 * longest]  # a jaw or a feeler is short


def _parts_limbs(skeleton: Skeleton, places: Floats, joint: int, limb: list[int]) -> bool:
    """Whether something larger than a toe or a twist bone branches from the `limb` that hangs on `joint`."""
    others = [child for child in skeleton.children(joint) if limb and child != limb[-1]]
    spans = [vector.length(places[skeleton.subtree(j)] - places[joint]).max() for j in others if skeleton.children(j)]
    return bool(spans) and max(spans) > 0.15 * np.ptp(places, axis=0).max()


def _measure(
    leg: Record, skeleton: Skeleton, meshes: Sequence[Mesh], anatomy: Anatomy | None, chain: list[int]
) -> Floats:
    """Fill in `leg`, and give its row of `Legs.soles`."""
    rest, hip, foot = skeleton.rest, chain[0], chain[-1]
    places, turns = rest.positions().astype(np.float64), rest.orientations().astype(np.float64)
    sides = [side for side in SIDES if anatomy and anatomy.joints[f"{side}Foot"] == foot]
    standing = anatomy.t_pose if anatomy and sides else turns
    straighten = quaternion.change(turns[foot], standing[foot])
    length = sum(float(vector.length(places[b] - places[a])) for a, b in pairwise(chain))
    if not length > 0:
        raise InvalidValueError(f"the leg from {skeleton.names[hip]!r} to {skeleton.names[foot]!r} has no length")

    parts = _skin(skeleton, meshes, chain, straighten, length) or (
        Sole.of(anatomy, sides[0]).parts if anatomy and sides else [_point_under(skeleton, foot)]
    )
    outline = quaternion.rotate(straighten, np.concatenate([skinned_points(p, rest) for p in parts]) - places[foot])
    low, high = outline.min(0), outline.max(0)
    centre = np.array([(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2])
    carriers, sole = _carried(skeleton, parts)
    way = places[foot] - places[hip]

    leg["joints"], leg["carriers"] = (np.append(j, [-1] * (MOST_JOINTS - len(j))) for j in (chain, carriers))
    leg["bones"], leg["loose"] = len(chain) - 1, chain[-2] not in skeleton.ancestors(foot)
    leg["soft"] = not set(carriers) <= set(skeleton.subtree(foot))
    bend = vector.cross(*vector.normalize(np.diff(places[chain[:3]], axis=0)))
    hinge = vector.normalize(bend) if not sides and vector.length(bend) > 0.01 else vector.LEFT
    leg["hinge"] = quaternion.rotate(quaternion.inverse(standing[hip]), hinge)
    leg["centre"], leg["left"] = quaternion.rotate(quaternion.inverse(standing[foot]), [centre, vector.LEFT])
    leg["length"], leg["ahead"] = length, way[2] + centre[2]
    leg["half_width"], leg["half_length"] = np.maximum((high - low)[::2] / 2, 0.02 * length)
    leg["slack"] = max(np.sqrt(max(length**2 - way[0] ** 2 - way[2] ** 2, 0)) + way[1], 0)
    return sole


def _skin(
    skeleton: Skeleton, meshes: Sequence[Mesh], chain: list[int], straighten: Floats, length: float
) -> list[Mesh]:
    """The outermost vertices of a foot, and rows of those under it, which an edge may meet."""
    rest, family = skeleton.rest, skeleton.subtree(chain[-1])
    ankle, parts = rest.positions([chain[-1]])[0], []
    own = followers(meshes, family, rest)
    for part, points in own or followers(meshes, chain[-2:-1], rest):  # a pointed leg's tip may have no skin
        near = np.flatnonzero(vector.length(points - ankle) < (np.inf if own else _FOOT / 2 * length))
        if len(near):
            part, points = picked(part, near), quaternion.rotate(straighten, points[near])
            shares = (points - points.min(0)) / (1.001 * np.ptp(points, axis=0) + 1e-30)
            cells, upward = (shares[:, ::2] * (2, _ROWS)).astype(int) @ (_ROWS, 1), points[:, 1].argsort()
            lowest = upward[np.unique(cells[upward], return_index=True)[1]]
            parts.append(picked(part, np.union1d(lowest, outermost(part, points, family[1:]))))
    return parts


def _point_under(skeleton: Skeleton, foot: int) -> Mesh:
    """The sole of a foot with no skin: the floor under its lowest joint."""
    places = skeleton.rest.positions(skeleton.subtree(foot))
    point = places[places[:, 1].argmin()] * vector.LEVEL
    skin = Skin(np.array([foot]), np.linalg.pinv(skeleton.rest.matrices([foot])), np.zeros((1, 1)), np.ones((1, 1)))
    return Mesh(point[None], np.empty((0, 3), int), skin=skin)


def _carried(skeleton: Skeleton, parts: Sequence[Mesh]) -> tuple[list[int], Floats]:
    """The joints that move `parts` most, and the vertices as `Legs.soles` has them."""
    matrices, turns = skeleton.rest.matrices().astype(np.float64), skeleton.rest.orientations()
    sole, first = np.zeros((len(skeleton), sum(len(part.positions) for part in parts), 4)), 0
    for part in parts:
        skin = part.binding
        joints = skin.joints[skin.slots]
        places = transform.apply(matrices[joints] @ skin.bind_matrices[skin.slots], part.positions[:, None])
        local = quaternion.rotate(quaternion.inverse(turns[joints]), places - matrices[joints, :3, 3])
        weighted = np.concatenate([local, np.ones((*joints.shape, 1))], axis=-1) * skin.weights[..., None]
        np.add.at(sole, (joints, first + np.arange(len(joints))[:, None]), weighted)
        first += len(joints)
    pulls = sole[..., 3].sum(1)
    carriers = np.argsort(-pulls)[: min(np.count_nonzero(pulls), MOST_JOINTS)]
    kept = sole[carriers][:, sole[carriers, :, 3].sum(0) > 0.99]
    kept = kept / kept[..., 3:].sum(0)
    return carriers.tolist(), np.pad(kept.swapaxes(1, 2), [(0, MOST_JOINTS - len(carriers)), (0, 0), (0, 0)])
