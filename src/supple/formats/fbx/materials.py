"""Base colours and their images, which are in the file or beside it."""

import contextlib
import io
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from PIL import Image

from supple.errors import FileError
from supple.formats.fbx.process import Record
from supple.formats.files import MAX_DECODED_BYTES, ReadOptions, check_limit, read_bytes
from supple.model import Material

_FORMATS = ("PNG", "JPEG", "BMP", "TIFF", "WEBP", "DDS", "PSD", "GIF", "TGA")
_STAND_INS = (".png", ".jpg", ".jpeg", ".tga")  # images are often converted after the export
_FOLDERS = ("textures", "texture", "tex", "images", "maps")
_BARE = (0.6, 0.6, 0.6)
_UNREADABLE = (OSError, SyntaxError, ValueError, EOFError, IndexError, Image.DecompressionBombError, Warning)


class Materials:
    """A scene's materials, each made when it is first asked for.

    Attributes:
        missing: the names of the images that were not found, or could not be read.
    """

    def __init__(self, path: Path, scene: Record, options: ReadOptions) -> None:
        self._path, self._scene, self._options = path, scene, options
        self._folder = path.parent.resolve()
        self._made: dict[int, Material] = {}
        self._images: dict[int | Path, bytes | None] = {}
        self._listings: dict[Path, dict[str, str]] = {}
        self._spent = 0
        self.missing: dict[str, None] = {}

    def __getitem__(self, number: int) -> Material:
        if number not in self._made:
            self._made[number] = self._material(self._scene["materials"][number])
        return self._made[number]

    def _material(self, record: Record) -> Material:
        texture, cutout = self._image(record["texture"]), self._image(record["cutout"])
        # Exporters disagree on what a factor or an opacity of 0 means, and nobody wants black or nothing by it.
        color = _share(np.multiply(record["color"], record["factor"] or 1))
        # An image replaces the colour, which may then be left as anything.
        red, green, blue = (1, 1, 1) if texture else _BARE if record["texture"] and max(color) < 0.01 else color
        alpha = 1.0 if record["cutout"] else _share(record["opacity"]) or 1.0
        material = Material(
            name=record["name"],
            color=(red, green, blue, alpha),
            texture=texture,
            alpha_mode="opaque" if alpha > 0.999 else "blend",
            **{name: _share(value) for name, value in record["surface"].items()},
        )
        with contextlib.suppress(*_UNREADABLE):
            return _cut_out(material, cutout) if cutout else material
        return material

    def _image(self, texture: Record | None) -> bytes | None:
        if texture is None or not (texture["names"] or texture["image"] is not None):
            return None
        names = [name.replace("\\", "/") for name in texture["names"]]
        source = texture["image"] if texture["image"] is not None else self._find(names)
        if source is not None and source not in self._images:
            self._images[source] = self._load(source)
        if (image := None if source is None else self._images[source]) is None:
            self.missing[PurePosixPath(names[0]).name if names else "an embedded image"] = None
        return image

    def _load(self, source: int | Path) -> bytes | None:
        """As a file that glTF can hold."""
        try:
            data: bytes = read_bytes(source) if isinstance(source, Path) else self._scene["images"][source].tobytes()
            image = _opened(data)
        except (FileError, *_UNREADABLE):
            return None
        self._spent += 4 * image.width * image.height
        check_limit(self._path, "bytes of images", self._spent, MAX_DECODED_BYTES)
        with contextlib.suppress(*_UNREADABLE):
            image.load()
            return data if image.format in ("PNG", "JPEG") else _png(image.convert("RGBA"))
        return None

    def _find(self, names: list[str]) -> Path | None:
        for place in self._places(names):
            with contextlib.suppress(OSError, RuntimeError, ValueError):  # no file has such a name
                if (file := self._as_spelled(place)) and file.is_file():
                    return file
        return None

    def _places(self, names: list[str]) -> Iterator[PurePosixPath]:
        """Where an image may be, the likeliest first. Exporters write the paths of their own machine."""
        paths = [PurePosixPath(name) for name in names if PurePosixPath(name).name]
        yield from (path for path in paths if not str(path).startswith("//"))  # never another machine's
        folders = ["", f"{self._path.stem}.fbm", *_FOLDERS, *(f"../{folder}" for folder in _FOLDERS)]
        for suffix in (None, *_STAND_INS):
            for path in paths:
                for folder in (path.parent.name, *folders):
                    yield PurePosixPath(folder, path.stem + (suffix or path.suffix))

    def _as_spelled(self, place: PurePosixPath) -> Path | None:
        """`place` in the letter case that the disk has, unless it is out of bounds."""
        file = (self._folder / place).resolve()
        if self._may_read(file) and not file.exists() and not place.is_absolute():
            file = self._folder
            for part in place.parts:
                file /= self._spellings(file).get(part.lower(), part)
            file = file.resolve()
        return file if self._may_read(file) else None

    def _spellings(self, folder: Path) -> dict[str, str]:
        if folder not in self._listings:
            self._listings[folder] = {other.name.lower(): other.name for other in sorted(folder.iterdir())}
        return self._listings[folder]

    def _may_read(self, file: Path) -> bool:
        return self._options.allow_outside or file.is_relative_to(self._folder)


def _cut_out(material: Material, cutout: bytes) -> Material:
    """With the alpha of the image `cutout`, or with its brightness where it is another image and has no alpha."""
    mask = _opened(cutout).convert("RGBA")
    is_own = cutout == material.texture
    alpha = mask.getchannel("A")
    if alpha.histogram()[255] == alpha.width * alpha.height:
        if is_own:
            return material
        alpha = mask.convert("L")
    if not is_own:
        image = _opened(material.texture).convert("RGB") if material.texture else Image.new("RGB", mask.size, "white")
        image.putalpha(alpha.resize(image.size))
        material = replace(material, texture=_png(image))
    is_glassy = (
        sum(alpha.histogram()[25:230]) > alpha.width * alpha.height / 2
    )  # hair is best cut, and needs no sorting
    return replace(material, alpha_mode="blend" if is_glassy else "mask", double_sided=True)


def _share(values: Any) -> Any:
    return np.clip(np.nan_to_num(values), 0, 1).tolist()


def _opened(data: bytes) -> Image.Image:
    return Image.open(io.BytesIO(data), formats=_FORMATS)


def _png(image: Image.Image) -> bytes:
    stream = io.BytesIO()
    image.save(stream, "PNG", compress_level=1)
    return stream.getvalue()
