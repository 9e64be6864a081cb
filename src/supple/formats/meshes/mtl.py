"""The materials of an OBJ file."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from supple.errors import FileError, warn
from supple.formats.files import ReadOptions
from supple.formats.meshes.beside import find_beside, image_beside, warn_missing
from supple.formats.meshes.looks import material
from supple.formats.text import number, read_text_bytes
from supple.model import Material

_MAP_OPTIONS = re.compile(r"(?:-(?:imfchan|type)\s+\S+\s+|-[a-z]+(?:\s+(?:on|off|[-+.\d]+))+\s+)*")
_OTHER_MAPS = re.compile(r"map_(?!kd$|ka$)\w+|bump|norm|disp")
_UNPAINTED = [0.8] * 3

Statements = dict[str, str]


def read_materials(
    path: Path, libraries: Iterable[str], used: Iterable[str], options: ReadOptions
) -> dict[str, Material]:
    """Those of the `used` names that are in the `libraries`, which are the `mtllib` lines of the file at `path`."""
    defined: dict[str, tuple[Path, Statements]] = {}
    whole = True
    for line in dict.fromkeys(libraries):
        # A line may name several files, or one with spaces in its name.
        names = [line] if find_beside(path, line, options) else re.split(r"(?i)(?<=\.mtl)\s+", line)
        for name in names:
            if (file := find_beside(path, name, options)) is None:
                warn_missing(path, "materials in", name)
                whole = False
            else:
                defined |= {key: (file.parent, statements) for key, statements in _library(file).items()}
    used = [name for name in dict.fromkeys(used) if name]
    if defined and whole and (unknown := [name for name in used if name not in defined]):
        warn(f"{path}: no MTL file defines {', '.join(unknown):.200}, so those faces are plain")
    found = {name: defined[name] for name in used if name in defined}
    if maps := sorted({key for _, own in found.values() for key in own if _OTHER_MAPS.fullmatch(key)}):
        warn(f"{path}: only colour textures are read, so {', '.join(maps):.200} are left out")
    return {name: _material(name, own, path, folder, options) for name, (folder, own) in found.items()}


def _library(file: Path) -> dict[str, Statements]:
    try:
        lines = read_text_bytes(file).decode(errors="replace").splitlines()
    except FileError as error:
        warn(f"left out the materials in {error}")
        return {}
    library: dict[str, Statements] = {}
    statements: Statements = {}
    for line in lines:
        keyword, rest, *_ = *line.strip().split(None, 1), "", ""
        if keyword.lower() == "newmtl":
            statements = library[rest] = {}
        else:
            statements[keyword.lower()] = rest
    return library


def _material(name: str, statements: Statements, path: Path, folder: Path, options: ReadOptions) -> Material:
    def values(key: str, default: list[float]) -> list[float]:
        given = [min(max(x, 0), 1) for word in statements.get(key, "").split() if (x := number(word)) is not None]
        return (given * 3)[: len(default)] or default

    image = _MAP_OPTIONS.sub("", statements.get("map_kd", ""), count=1)
    texture = image_beside(path, image, options, folder) if image else None
    # Exporters write a grey or a black beside a texture, and do not mean it to darken that.
    color = [1.0] * 3 if texture else values("kd", _UNPAINTED)
    plain = material(name, color + values("d", [1 - values("tr", [0])[0]]), texture)
    return replace(plain, roughness=values("pr", [Material.roughness])[0], metallic=values("pm", [0])[0])
