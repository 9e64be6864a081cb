"""Sprite sheets: a billboard as a PNG, with JSON in the hash layout of TexturePacker and Aseprite."""

import io
import json
import math
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from supple.errors import InvalidValueError, file_error
from supple.formats.files import decode_text, read_bytes, write_atomically
from supple.maths.arrays import Ints
from supple.model import Billboard
from supple.render.outputs.delays import delays
from supple.render.outputs.png import MAX_SHEET_SIDE, checked_grid, png_bytes

VERSION = 1

_BLEED = 3  # pixels


def layout(directions: int, frames: int, size: tuple[int, int]) -> Ints:
    """(direction, frame, 4) cells: a row for each direction, wrapped if it is too long."""
    columns = min(frames, MAX_SHEET_SIDE // size[0])
    checked_grid(columns, math.ceil(directions * frames / columns), size, "fewer directions or frames a second")
    row, column = np.divmod(np.arange(directions * frames).reshape(directions, frames), columns)
    return np.stack(np.broadcast_arrays(column * size[0], row * size[1], *size), axis=-1)


def packed(pictures: Iterable[Ints], cells: Ints) -> Ints:
    """(height, width, 4): the `pictures` in their `cells`, in order."""
    width, height = (cells[..., :2] + cells[..., 2:]).max((0, 1))
    image = np.zeros((height, width, 4), np.uint8)
    for picture, (left, top, across, down) in zip(pictures, cells.reshape(-1, 4), strict=True):
        image[top : top + down, left : left + across] = _bled(picture)
    return image


def write_atlas(path: Path, billboard: Billboard, name: str) -> None:
    """The image at `path`, and the JSON beside it, in which the frames are called after `name`."""
    text = json.dumps(_document(billboard, name, path.name), indent=1) + "\n"
    write_atomically({path: png_bytes(billboard.image), path.with_suffix(".json"): text.encode()})


def load_billboard(path: str | os.PathLike[str]) -> Billboard:
    """The sprite sheet that `render` wrote, from the path of its PNG or of its JSON."""
    file = Path(path).with_suffix(".json")
    try:
        document = json.loads(decode_text(read_bytes(file)))
        meta, own = document["meta"], document["meta"]["supple"]
        if own["version"] != VERSION:
            raise file_error(file, f"the sheet is of version {own['version']!r:.20}, and this Supple reads {VERSION}")
        cells = [[frame["frame"][key] for key in "xywh"] for frame in document["frames"].values()]
        return Billboard(
            _image(file.with_name(meta["image"])),
            np.reshape(cells, (own["directions"], own["frames"], 4)),
            duration=own["duration"],
            pivot=(own["pivot"]["x"], own["pivot"]["y"]),
            pixel_size=own["pixelSize"],
            loop=bool(own["loop"]),
        )
    except InvalidValueError as error:
        raise file_error(file, str(error)) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise file_error(file, "this is not the JSON of a sheet from `supple render --sprites`") from None


def _image(path: Path) -> Ints:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(read_bytes(path)), formats=["PNG"]) as image:
            if max(image.size) <= MAX_SHEET_SIDE:
                return np.asarray(image.convert("RGBA"))
    except (OSError, SyntaxError, Image.DecompressionBombError):
        pass
    raise file_error(path, f"this is no whole PNG of up to {MAX_SHEET_SIDE} pixels a side")


def _document(billboard: Billboard, name: str, image: str) -> dict[str, Any]:
    directions, count = billboard.cells.shape[:2]
    tags = [f"{name}_{round(360 * i / directions):03}" for i in range(directions)]
    pivot = dict(zip("xy", billboard.pivot, strict=True))
    frames = {
        f"{tag}_{i:03}": {
            "frame": {"x": x, "y": y, "w": w, "h": h},
            "rotated": False,
            "trimmed": False,
            "spriteSourceSize": {"x": 0, "y": 0, "w": w, "h": h},
            "sourceSize": {"w": w, "h": h},
            "pivot": pivot,
            "duration": delay,
        }
        for tag, row in zip(tags, billboard.cells.tolist(), strict=True)
        for i, ((x, y, w, h), delay) in enumerate(zip(row, delays(billboard.duration / count, 1000), strict=False))
    }
    meta = {
        "app": "supple",
        "image": image,
        "format": "RGBA8888",
        "size": {"w": billboard.image.shape[1], "h": billboard.image.shape[0]},
        "scale": "1",
        "frameTags": [
            {"name": tag, "from": i * count, "to": (i + 1) * count - 1, "direction": "forward"}
            for i, tag in enumerate(tags)
        ],
        "supple": {
            "version": VERSION,
            "directions": directions,
            "frames": count,
            "duration": billboard.duration,
            "loop": billboard.loop,
            "pivot": pivot,
            "pixelSize": billboard.pixel_size,
        },
    }
    return {"frames": frames, "meta": meta}


def _bled(picture: Ints) -> Ints:
    """With the edge's colours spread into the clear pixels, so that an engine that filters them gets no dark fringe."""
    known = picture[..., 3] > 0
    if not known.any():
        return picture
    sums = np.concatenate([picture[..., :3], np.ones((*known.shape, 1))], axis=-1, dtype=np.float32) * known[..., None]
    out = picture.copy()
    out[~known, :3] = picture[known, :3].mean(0)
    for _ in range(_BLEED):
        wide = np.pad(sums, ((1, 1), (1, 1), (0, 0)))
        wide = wide[:-2] + wide[1:-1] + wide[2:]
        sums = wide[:, :-2] + wide[:, 1:-1] + wide[:, 2:]
        reached = (sums[..., 3] > 0) & ~known
        out[reached, :3] = sums[reached, :3] / sums[reached, 3:] + 0.5
        known |= reached
    return out
