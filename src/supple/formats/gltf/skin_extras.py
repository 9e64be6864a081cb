"""A skin's method, kept in its primitive's `extras`, since glTF knows only linear blending."""

from pathlib import Path

from supple.errors import InvalidValueError, UnknownNameError, warn
from supple.formats.gltf.extras import KEY, VERSION, ours_in, with_ours, without_ours
from supple.formats.gltf.tree import Json
from supple.model import Skin
from supple.model.mesh import SkinningMethod, skinning_method


def read_method(path: Path, primitive: Json, place: str) -> SkinningMethod:
    """How `primitive` asks to be skinned."""
    if (ours := ours_in(primitive)) is None:
        return "linear"
    if ours.get("version") != VERSION:
        warn(f"{path}: the skinning method of {place} is of version {ours.get('version')!r:.20}, and is not read")
        return "linear"
    try:
        return skinning_method(ours.get("skinning", "linear"))
    except UnknownNameError as error:
        raise InvalidValueError(f"extras.{KEY} is damaged: {error!s:.200}") from None


def with_method(primitive: Json, skin: Skin | None) -> Json:
    """`primitive` with the method that `skin` has now, in place of the one that it was read with."""
    return with_ours(without_ours(primitive), {"skinning": skin.method} if skin and skin.method != "linear" else {})
