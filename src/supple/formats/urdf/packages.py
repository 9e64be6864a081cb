"""Finding the files that a robot names. Nothing is fetched, and nothing is read outside the robot's packages."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from supple.errors import FileError
from supple.formats.urdf.elements import parse

MISSING = "missing; put the file there, or its package in a folder above the robot"
OUTSIDE = "outside the robot's folder and packages; move it in, or allow that with allow_outside (--allow-outside)"
REMOTE = "URLs are never fetched; put a copy beside the robot and name that"

_IN_PACKAGE = re.compile(r"(?:(?:package|model):/+|(?:file:/+)?\$\(find\s+)([^/)]+)\)?/+(.*)", re.DOTALL)
_FILE_URI = re.compile(r"^file:(?://)?(?:/(?=[a-z]:/))?", re.IGNORECASE)
_URL = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)  # a scheme of one letter is a Windows drive
_DESCRIPTION_FOLDERS = ("urdf", "urdfs", "robots")  # these have the meshes beside them, not in them


class UnavailableError(Exception):
    """A file cannot be used. The message follows its name, and gives the cause and the cure."""


class Packages:
    """The folders that belong to one robot.

    They are the file's own; the one above it, in the usual `urdf/` layout; and any ROS package, which is a folder with
    a `package.xml`, that holds the file or that the file names. A folder that merely has the right name is no
    package, or `package://home/...` would reach anything.
    """

    def __init__(self, path: Path, allow_outside: bool) -> None:
        self._allow_outside = allow_outside
        folder = self._folder = path.parent.resolve()
        self._above = [folder, *folder.parents]
        self._own = next((above for above in self._above if _is_package(above)), None)
        self._home = folder.parent if folder.name.lower() in _DESCRIPTION_FOLDERS else folder
        self._own_name = self._own and _package_name(self._own)
        self._allowed = {self._home, self._own or self._home}

    def find(self, name: str, beside: Path | None = None) -> Path:
        """The file that `name` means in the URDF file, or in a mesh file that it is `beside`."""
        problem = MISSING
        for candidate in self._candidates(name.strip().replace("\\", "/"), beside):
            with contextlib.suppress(OSError, RuntimeError, ValueError):  # no file has such a name
                if (file := _as_spelled(candidate).resolve()).is_file():
                    if self._allow_outside or not self._allowed.isdisjoint(file.parents):
                        return file
                    problem = OUTSIDE
        raise UnavailableError(problem)

    def _candidates(self, name: str, beside: Path | None) -> Iterator[Path]:
        for spelling in dict.fromkeys([name, unquote(name)]):
            if within := _IN_PACKAGE.fullmatch(spelling):
                yield from (folder / within[2] for folder in self._folders_of(within[1]))
            elif _URL.match(plain := _FILE_URI.sub("", spelling)):
                raise UnavailableError(REMOTE)
            elif beside:  # exporters write their own machine's paths
                yield from (beside.parent / plain, beside.parent / plain.rpartition("/")[2])
            else:
                yield from (self._folder / plain, self._home / plain)

    def _folders_of(self, package: str) -> Iterator[Path]:
        """Where a package may be, the likeliest first."""
        if self._own and package == self._own_name:
            yield self._own
        for folder in (shelf / package for shelf in (*self._above, *_ros_shelves())):
            if package != ".." and _is_package(folder):
                self._allowed.add(folder.resolve())
            yield folder
        if not self._own:  # a download is seldom named as its package was
            yield from (self._folder, self._home)


def _ros_shelves() -> list[Path]:
    """The folders of packages that a ROS 1 or ROS 2 environment lists."""
    shelves = (("ROS_PACKAGE_PATH", ""), ("AMENT_PREFIX_PATH", "share"))
    return [Path(top, below) for key, below in shelves for top in os.environ.get(key, "").split(os.pathsep) if top]


def _is_package(folder: Path) -> bool:
    return os.path.isfile(folder / "package.xml")  # noqa: PTH113 - it never raises


def _package_name(folder: Path) -> str:
    """What its `package.xml` calls it, since a clone's folder may be called anything."""
    with contextlib.suppress(FileError):
        return "".join(parse(folder / "package.xml").need("name").words).strip()
    return folder.name


def _as_spelled(file: Path) -> Path:
    """The same with its name in the case that the disk has: `base.STL` may have been `base.stl` on Windows."""
    if file.exists():
        return file
    return next((other for other in sorted(file.parent.iterdir()) if other.name.lower() == file.name.lower()), file)
