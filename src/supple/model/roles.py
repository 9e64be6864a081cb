"""The parts of a humanoid, under VRM 1.0's names."""

from collections.abc import Mapping

SIDES = ("left", "right")
SPINE = ("spine", "chest", "upperChest")
LEG = ("UpperLeg", "LowerLeg", "Foot", "Toes")
ARM = ("Shoulder", "UpperArm", "LowerArm", "Hand")
FINGERS = {
    "Thumb": ("ThumbMetacarpal", "ThumbProximal", "ThumbDistal"),
    **{
        finger: (f"{finger}Proximal", f"{finger}Intermediate", f"{finger}Distal")
        for finger in ("Index", "Middle", "Ring", "Little")
    },
}


def _tree() -> dict[str, str | None]:
    chains: list[tuple[str, ...]] = [("hips", *SPINE, "neck", "head", "jaw")]
    for side in SIDES:
        chains += [("head", f"{side}Eye"), ("hips", *(side + part for part in LEG))]
        chains += [("upperChest", *(side + part for part in ARM))]
        chains += [(f"{side}Hand", *(side + part for part in parts)) for parts in FINGERS.values()]
    return {"hips": None} | {role: chain[i] for chain in chains for i, role in enumerate(chain[1:])}


# Every role and the one it hangs from, parents first.
PARENT_ROLE: Mapping[str, str | None] = _tree()
ROLES = tuple(PARENT_ROLE)

# Fewer than VRM asks for: game rigs go without hands, a head or a spine.
REQUIRED = ("hips", *(side + part for side in SIDES for part in (*LEG[:3], "UpperArm", "LowerArm")))


def is_humanoid(roles: Mapping[str, object]) -> bool:
    """Whether a map from roles has all that a humanoid needs."""
    return all(role in roles for role in REQUIRED)


def opposite(role: str) -> str:
    """The same role on the other side; a role on the midline is its own opposite."""
    for side, other in (SIDES, SIDES[::-1]):
        if role.startswith(side):
            return other + role.removeprefix(side)
    return role
