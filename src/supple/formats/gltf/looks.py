"""What a material's glTF file says beyond a `Material`'s fields, for those who paint with it."""

from typing import Any

import numpy as np

from supple.errors import InvalidValueError, warn
from supple.formats.gltf import textures
from supple.formats.gltf.carried import MaterialData, carried_by
from supple.formats.gltf.tree import dig
from supple.maths.arrays import Floats, checked
from supple.model import Material


def spec_of(material: Material) -> Any:
    """The material as its file had it; empty if it came from none."""
    data = carried_by(material.carried, MaterialData)
    return data.library["materials"][data.index] if data else {}


def base_reference(material: Material) -> Any:
    """Its reference to the base colour's texture, or None."""
    holder, _, key = textures.base_color(spec_of(material))
    return holder.get(key)


def placed_uvs(uvs: Floats, material: Material) -> Floats:
    """A mesh's `uvs` (vertex, 2) after the material's KHR_texture_transform."""
    moved = dig(base_reference(material), "extensions", "KHR_texture_transform")
    try:
        offset, scale, angle = (
            checked(key, default if (value := dig(moved, key)) is None else value, np.shape(default))
            for key, default in (("offset", (0, 0)), ("scale", (1, 1)), ("rotation", 0))
        )
        uvs = (uvs * scale) @ np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) + offset
    except InvalidValueError as error:
        warn(f"the texture transform of material {material.name!r} is left out: its {error}")
    return uvs
