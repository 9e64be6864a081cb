"""The materials and images that a mesh file names. Nothing is read outside its folder."""

import contextlib
from pathlib import Path, PurePosixPath

from supple.errors import warn
from supple.formats.files import ReadOptions
from supple.formats.meshes.looks import read_image


def find_beside(path: Path, name: str, options: ReadOptions, within: Path | None = None) -> Path | None:
    """The file that `name` means, from the folder `within` or that of `path`.

    Exporters write the paths of their own machine, so failing that it is one of the same last name, in any case.
    """
    given = PurePosixPath(name.strip('"').replace("\\", "/"))
    with contextlib.suppress(OSError, RuntimeError, ValueError):  # no file has such a name
        folder = path.parent.resolve()
        start = within or folder
        for file in (start / given, *(f for f in sorted(start.iterdir()) if f.name.lower() == given.name.lower())):
            if (options.allow_outside or file.resolve().is_relative_to(folder)) and file.is_file():
                return file
    return None


def image_beside(path: Path, name: str, options: ReadOptions, within: Path | None = None) -> bytes | None:
    """An image as glTF can hold it, or None and a warning."""
    if (file := find_beside(path, name, options, within)) is None:
        warn_missing(path, "texture", name)
    elif (image := read_image(file)) is None:
        warn(f"{path}: left out the texture {name!r:.200}, which is unreadable; save it as a PNG file")
    else:
        return image
    return None


def warn_missing(path: Path, what: str, name: str) -> None:
    """Say that a companion was not found."""
    warn(
        f"{path}: left out the {what} {name!r:.200}, which is not in the file's folder; "
        "put it there, or if it is elsewhere allow that with allow_outside (--allow-outside)"
    )
