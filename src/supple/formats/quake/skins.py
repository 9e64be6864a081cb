"""Materials, from the images that a model or its .skin file names, or that lie beside it."""

import contextlib
import io
import re
import struct
from pathlib import Path

from PIL import Image

from supple.errors import FileError, warn
from supple.formats.files import check_limit, read_bytes
from supple.formats.quake.folder import IMAGES, Folder
from supple.formats.quake.parts import MAX_BYTES, Part, Surface
from supple.formats.text import quoted, read_text_bytes
from supple.model import Material

_MAX_SKIN_BYTES = 1024**2
_MAX_PIXELS = 8_192**2
_FORMATS = ("PNG", "JPEG", "PCX", "BMP", "WEBP", "TGA")
_UNREADABLE = (FileError, OSError, SyntaxError, ValueError, EOFError, struct.error)
_TOO_LARGE = (Image.DecompressionBombError, Image.DecompressionBombWarning)
_DETAIL = re.compile(r"_[0-9]$")  # upper_1.md3 and its surface u_torso_1 are the same with fewer triangles
_PLAIN = (0.6, 0.6, 0.6, 1.0)


class Skins:
    """The materials of one character. `variant` is the "blue" of `lower_blue.skin`."""

    def __init__(self, folder: Folder, variant: str) -> None:
        self._folder, self._variant = folder, variant
        self._materials: dict[Path | None, Material] = {None: Material(name="plain", color=_PLAIN)}
        self._missing: dict[str, None] = {}

    def dressed(self, part: Part) -> list[tuple[Surface, Material]]:
        """The surfaces that are drawn, each with its material."""
        listed = {} if part.skin_size else self._skin_file(_DETAIL.sub("", part.path.stem.casefold()))
        found = []
        for surface in part.surfaces:
            key = surface.name.casefold()
            given = listed.get(key) or listed.get(_DETAIL.sub("", key))
            names = [given] if given else [name for name in surface.skins if name]
            if not (names and "nodraw" in names[0].casefold()):
                found.append((surface, self._material(self._image(part, surface, names))))
        return found

    def report(self, path: Path) -> None:
        """Warn once of all the images that were named and not found."""
        if missing := list(self._missing):
            names = ", ".join(repr(name[-64:]) for name in missing[:5]) + ", ..." * (len(missing) > 5)
            warn(
                f"{path}: found no image for {names}; put it beside the model, "
                "or let the game's other folders be searched with allow_outside (--allow-outside)"
            )

    def _skin_file(self, stem: str) -> dict[str, str]:
        """Surfaces' names to images' names."""
        preferred = (f"{stem}_{self._variant}.skin", f"{stem}_default.skin", f"{stem}.skin")
        others = [file for file in self._folder.files(".skin") if file.name.casefold().startswith(f"{stem}_")]
        file = next(filter(None, [*map(self._folder.file, preferred), *others]), None)
        return _pairs(file) if file and file.is_file() and file.stat().st_size else {}

    def _image(self, part: Part, surface: Surface, names: list[str]) -> Path | None:
        if found := next(filter(None, map(self._folder.image, names)), None):
            return found
        if part.skin_size:
            found = self._likeliest(part.path.stem.casefold(), part.skin_size)
        else:
            found = self._folder.image(surface.name) or self._folder.image(part.path.stem)
        if names and not found:
            self._missing[names[0]] = None
        return found

    def _likeliest(self, stem: str, size: tuple[int, int]) -> Path | None:
        """A Quake II player names no skin, but says how large one is."""

        def signs(file: Path) -> tuple[bool, bool, bool]:
            name = file.stem.casefold()
            return _size(file) == size, name == stem, name == "skin" or (name.startswith(stem) and name[-2:] != "_i")

        best = max(self._folder.files(*IMAGES), key=signs, default=None)
        return best if best and any(signs(best)) else None

    def _material(self, file: Path | None) -> Material:
        if file and file not in self._materials:
            try:
                self._materials[file] = Material(name=file.stem, texture=_texture(file))
            except (*_UNREADABLE, *_TOO_LARGE):
                warn(f"{file}: left out this skin, which is damaged or over {_MAX_PIXELS:,} pixels; save it again")
                self._materials[file] = self._materials[None]
        return self._materials[file]


def _pairs(path: Path) -> dict[str, str]:
    """A .skin file has a line of `surface,image` for each surface, and one with no image for each tag."""
    pairs, odd = {}, []
    for line, content in enumerate(read_text_bytes(path, _MAX_SKIN_BYTES).splitlines(), 1):
        text = content.decode().partition("//")[0].replace('"', "").strip()
        surface, *rest = (field.strip() for field in re.split(r"[,\t]+" if "," in text else r"\s+", text))
        if not rest and surface and not surface.casefold().startswith("tag_"):
            odd.append(f"line {line}: expected a surface, a comma and an image, not {quoted(text)}")
        pairs[surface.casefold()] = next(filter(None, rest), "")
    if odd:
        warn(f"{path}: {odd[0]}; passed over all such lines")
    return pairs


def _size(file: Path) -> tuple[int, int] | None:
    with contextlib.suppress(*_UNREADABLE, *_TOO_LARGE):
        if file.is_file():
            with Image.open(file, formats=_FORMATS) as image:
                return image.size
    return None


def _texture(file: Path) -> bytes:
    """As a file that glTF can hold. Alpha means whatever the game's scripts say, so it is not used."""
    with Image.open(io.BytesIO(data := read_bytes(file, MAX_BYTES)), formats=_FORMATS) as image:
        check_limit(file, "pixels", image.width * image.height, _MAX_PIXELS)
        image.load()
        if image.format in ("PNG", "JPEG"):
            return data
        stream = io.BytesIO()
        image.convert("RGB").save(stream, "PNG", compress_level=3)
        return stream.getvalue()
