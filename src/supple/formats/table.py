"""Which module reads and writes which suffix.

A format's module is imported when it is first needed, and has one or both of:

    read(path: Path, options: ReadOptions) -> Character
    encode(character: Character, path: Path) -> dict[Path, bytes]    # `path` and any files that go beside it

A reader leaves the file's unit and up axis as they are, and says what it knows of them in the character's `origin`.
"""

import contextlib
import importlib
import os
from pathlib import Path

from supple.errors import FileError, SuppleError, file_error
from supple.formats.files import ReadOptions, write_atomically
from supple.model import Character

POINTS = (".npy", ".npz", ".csv", ".tsv", ".json")  # these give a `Recording`, to which `load` fits a character
BARE = (".obj", ".stl", ".ply")  # meshes with no joints
READERS = {
    ".glb": "gltf",
    ".gltf": "gltf",
    ".vrm": "gltf",
    ".vrma": "gltf",
    ".bvh": "bvh",
    ".amc": "acclaim",
    ".asf": "acclaim",
    ".urdf": "urdf",
    ".fbx": "fbx",
    ".md2": "quake",
    ".md3": "quake",
    ".joints": "joint_list",
    **dict.fromkeys(BARE, "meshes"),
    **dict.fromkeys(POINTS, "points"),
}
WRITERS = {".glb": "gltf", ".gltf": "gltf", ".bvh": "bvh"}
FRAMED = {".npz": "npz", ".csv": "csv", ".obj": "obj"}  # written from sampled frames, which `save` makes for `frames/`
PICTURES = (".mp4", ".gif", ".webp", ".png")  # which are rendered, and not written from here


def read(path: Path, options: ReadOptions | None = None) -> Character:
    """The character in the file at `path`, in the file's own unit and axes."""
    module = importlib.import_module(f"supple.formats.{_reader_for(path)}")
    try:
        character: Character = module.read(path, options or ReadOptions())
    except FileError:
        raise
    except SuppleError as error:  # the model refused what the file describes
        raise file_error(path, str(error)) from None
    return character


def write(character: Character, path: Path) -> list[Path]:
    """Write `character` as the suffix of `path` says, and list the files. If that fails, older files are untouched."""
    module = importlib.import_module(f"supple.formats.{_choose(WRITERS, path, 'write')}")
    write_atomically(files := module.encode(character, path))
    return list(files)


def writer_for(path: Path) -> str:
    """The name of the format that `path` would be written in."""
    return _choose(WRITERS | FRAMED, path, "write")


def _reader_for(path: Path) -> str:
    """A folder of MD3 files is one model, and the text files in it stand for that model too."""
    is_companion = path.suffix.lower() in (".cfg", ".skin")
    with contextlib.suppress(OSError, ValueError):
        folder = path.parent if is_companion else path
        if any(file.suffix.lower() == ".md3" for file in folder.iterdir()):
            return "quake"
    if os.path.isdir(path) and path.suffix.lower() not in READERS:  # noqa: PTH112 - which never raises
        raise file_error(path, "it is a folder; name a file in it, or use `supple batch` for them all")
    if is_companion and not os.path.lexists(path):
        raise file_error(path, "no such file")
    return _choose(READERS, path, "read")


def _choose(modules: dict[str, str], path: Path, verb: str) -> str:
    if (suffix := path.suffix.lower()) not in modules:
        kind = f"{suffix} files" if suffix else "a file with no suffix"
        raise file_error(path, f"cannot {verb} {kind}; use one of {', '.join(modules)}")
    return modules[suffix]
