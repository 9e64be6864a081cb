"""Bone map files: JSON that corrects a rig's humanoid roles, or pairs its joints with another rig's."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from supple.errors import file_error, unknown_name
from supple.formats.files import decode_text, read_bytes
from supple.model.roles import ROLES

VERSION = 1
_ROLES_BY_SPELLING = {role.casefold(): role for role in ROLES}
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])')


@dataclass(frozen=True)
class BoneMap:
    """What a map file says.

    Attributes:
        humanoid: roles to this rig's joint names; None takes a role away.
        joints: this rig's joint names to the other rig's.
    """

    humanoid: Mapping[str, str | None] = field(default_factory=dict)
    joints: Mapping[str, str] = field(default_factory=dict)


def read_bone_map(path: Path) -> BoneMap:
    """From an object of roles, or one that holds them under "humanoid", as `supple info --json` prints."""
    document = _parsed(path)
    version = document.pop("version", VERSION)
    if version != VERSION:
        raise file_error(path, f"this map has version {version!r}, and this release of Supple reads version {VERSION}")
    if "humanoid" not in document and "pairs" not in document:
        document = {"humanoid": document}
    roles: dict[str, str | None] = {}
    for key, name in _section(path, document, "humanoid").items():
        if (role := _ROLES_BY_SPELLING.get(re.sub(r"[\s_-]", "", key).casefold())) is None:
            problem = unknown_name("humanoid role", key, ROLES)
            raise file_error(path, f'{problem}; joints with no role are paired under "pairs"')
        if roles.setdefault(role, name) != name:
            raise file_error(path, f"{role} is given twice")
    return BoneMap(roles, {ours: theirs for ours, theirs in _section(path, document, "pairs").items() if theirs})


def _parsed(path: Path) -> dict[str, Any]:
    def without_repeats(items: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in items:
            if found.setdefault(key, value) != value:
                raise file_error(path, f"{key!r} is given twice")
        return found

    # People who delete the last line of a map leave its comma behind.
    text = _STRING_OR_LAST_COMMA.sub(lambda found: found[1] or " ", decode_text(read_bytes(path)))
    try:
        document = json.loads(text, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        raise file_error(path, f"a bone map must be JSON: {error}") from None
    if not isinstance(document, dict):
        raise file_error(path, 'a bone map must be a JSON object, such as {"hips": "pelvis"}')
    return document


def _section(path: Path, document: dict[str, Any], key: str) -> dict[str, str | None]:
    section = {} if document.get(key) is None else document[key]
    if not isinstance(section, dict):
        raise file_error(path, f'"{key}" must be an object whose values are joint names')
    for name, joint in section.items():
        if not isinstance(joint, str | None):
            raise file_error(path, f"the joint for {name!r} must be a name in quotes or null, not {joint!r}")
    return section
