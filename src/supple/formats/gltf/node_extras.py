"""A joint's limit and mass, kept in its node's `extras`."""

from dataclasses import replace
from pathlib import Path

from supple.errors import warn
from supple.formats.gltf.extras import VERSION, ours_in, reading, with_ours, without_ours
from supple.formats.gltf.tree import Json
from supple.formats.mechanics import inertia_data, inertia_from, limit_data, limit_from
from supple.model import Cone, Inertia, Skeleton
from supple.model.limits import Limit


def read_extras(path: Path, nodes: list[Json], names: tuple[str, ...]) -> tuple[dict[str, Limit], dict[str, Inertia]]:
    """The limits and the masses of `nodes`, by their `names`."""
    limits, inertias, unread = {}, {}, []
    for node, (spec, name) in enumerate(zip(nodes, names, strict=True)):
        if (ours := ours_in(spec)) is None:
            continue
        if ours.get("version") != VERSION:
            unread.append(ours.get("version"))
            continue
        with reading(f"nodes[{node}]."):
            if "limit" in ours:
                limits[name] = limit_from(ours["limit"])
            if "inertia" in ours:
                inertias[name] = inertia_from(ours["inertia"])
    if unread:
        warn(f"{path}: the limits and masses of some nodes are of version {unread[0]!r:.20}, and are not read")
    for name, limit in limits.items():
        if not isinstance(limit, Cone) and limit.mimic and limit.mimic.joint not in limits:
            warn(f"{path}: {name!r} no longer mimics {limit.mimic.joint!r:.80}, which was renamed or removed")
            limits[name] = replace(limit, mimic=None)
    return limits, inertias


def with_extras(node: Json, skeleton: Skeleton, joint: int) -> Json:
    """`node` with the limit and the mass that `joint` has now, in place of those that it was read with."""
    name, ours = skeleton.names[joint], {}
    if name in skeleton.limits:
        ours["limit"] = limit_data(skeleton.limits[name])
    if name in skeleton.inertias:
        ours["inertia"] = inertia_data(skeleton.inertias[name])
    return with_ours(without_ours(node), ours)
