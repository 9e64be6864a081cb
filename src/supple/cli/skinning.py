"""The option `--skinning`."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from supple.errors import warn

if TYPE_CHECKING:
    from supple.model import Character


class Method(StrEnum):
    """What `--skinning` takes."""

    LINEAR = "linear"
    DUAL_QUATERNION = "dual-quaternion"


Skinning = Annotated[
    Method | None,
    typer.Option("--skinning", metavar="METHOD", help="linear or dual-quaternion; by default as the file says."),
]


def skinned(character: Character, method: Method | None) -> Character:
    """`character` as the option asks."""
    if method is None:
        return character
    if not any(mesh.skin for mesh in character.meshes):
        warn(f"--skinning changes nothing, since {character.name!r} has no skinned mesh")
    return character.with_skinning(method.value)
