"""Finding the motions among the files and folders that were given."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from supple.batch.ledger import STATE
from supple.errors import file_error
from supple.formats.files import decode_text
from supple.formats.table import BARE, READERS
from supple.pipeline.files import BUILT_IN, FilePath

_IMAGES = (".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".pcx", ".ktx2", ".dds", ".tif", ".tiff")
_COMPANIONS = (*_IMAGES, ".bin", ".cfg", ".skin", ".shader", ".mtl", ".txt", ".md")
_TABLES = (".csv", ".tsv", ".json")  # which hold joint positions, or anything else
_PLAYERS_PART = re.compile(r"(upper|head)(_\d)?\.md3")  # lower.md3 stands for the whole
_NUMBER = re.compile(r"(?<![\w.-])-?\d[\d.]*(?:[eE][-+]?\d+)?(?!\w)")
_SAMPLE_BYTES = 65_536
_FEWEST_NUMBERS, _LEAST_SHARE = 12, 0.25


@dataclass(frozen=True, slots=True)
class Source:
    """A motion or a character.

    Attributes:
        given: its path as the user would write it.
        path: its absolute path, or its built-in name.
        wanted: the name that it would like for its output, with forward slashes and no suffix.
        found: whether it was come upon in a folder, and not asked for by name.
    """

    given: str
    path: str
    wanted: str
    found: bool = False


@dataclass
class Search:
    """The motions among some files and folders.

    Attributes:
        output: the batch's own folder, resolved. It is not searched.
        converting: whether a skeleton with no motion is of use.
        seen: the files that are no further motions: the characters, the maps, and those found so far.
        folders: those that were searched, resolved.
        skipped: what was passed over though it is no motion's companion, and why.
        failed: the folders that could not be searched, and why.
    """

    output: Path
    converting: bool
    seen: set[str]
    motions: dict[str, Source] = field(default_factory=dict)
    folders: set[Path] = field(default_factory=set)
    skipped: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)

    def add(self, given: FilePath) -> None:
        """Take a file, a built-in name, or all that is in a folder and below it."""
        if os.path.isdir(given):  # noqa: PTH112 (Path's own raises on some names)
            if Path(given).resolve() == self.output:
                self.skipped[os.fspath(given)] = "it holds this batch's outputs"
            self._walk(Path(given), Path(given))
        elif os.path.lexists(given) and self._is_companion(Path(given), named=True):
            self.skipped[os.fspath(given)] = "it is no motion by itself"
        else:
            source = named(given)
            self.motions.setdefault(source.path, source)

    def _walk(self, root: Path, folder: Path) -> None:
        if (real := folder.resolve()) in self.folders or real == self.output:
            return
        self.folders.add(real)
        try:
            if folder != root and (folder / STATE).is_dir():
                self.skipped[str(folder)] = "it holds the outputs of another batch"
                return
            entries = sorted((entry.is_dir(), entry) for entry in folder.iterdir() if not entry.name.startswith("."))
        except OSError as error:
            self.failed[str(folder)] = str(file_error(folder, f"cannot be searched: {str(error.strerror).lower()}"))
            return
        for is_folder, entry in entries:
            if is_folder:
                self._walk(root, entry)
            elif (path := str(real / entry.name)) in self.seen or self._is_companion(entry, named=False):
                continue
            elif reason := _stray(entry):
                self.skipped[str(entry)] = reason
            else:
                wanted = entry.relative_to(root).with_suffix("").as_posix()
                self.motions.setdefault(path, Source(str(entry), path, wanted, found=True))

    def _is_companion(self, file: Path, named: bool) -> bool:
        """Whether it is read, if at all, with another file. A pattern such as `takes/*` names these too."""
        name, suffix = file.name.lower(), file.suffix.lower()
        if suffix == ".asf":
            return not self.converting or (not named and any(n.endswith(".amc") for n in _beside(file)))
        if _PLAYERS_PART.fullmatch(name) and not named:
            return {"lower.md3", "upper.md3"}.issubset(_beside(file))
        return suffix in _COMPANIONS and suffix not in READERS


def named(given: FilePath) -> Source:
    """The source for one file or built-in name."""
    if given in BUILT_IN:
        return Source(str(given), str(given), str(given))
    return Source(os.fspath(given), absolute(given), Path(given).stem)


def absolute(path: FilePath) -> str:
    """The same for all ways of naming a file. A link to a file is left as it is, since its companions are beside it."""
    file = Path(path)
    return str(Path(os.path.realpath(file.parent), file.name))


def _beside(file: Path) -> Iterator[str]:
    return (other.name.lower() for other in file.parent.iterdir())


def _stray(file: Path) -> str | None:
    """Why a file that lies among motions is none."""
    if (suffix := file.suffix.lower()) not in READERS:
        return "Supple does not read this kind of file"
    if suffix in (*BARE, ".joints"):
        return "this kind of file holds no motion"
    if suffix in _TABLES and file.is_file() and not _mostly_numbers(file):
        return "it has too few numbers to be joint positions; name the file itself to have it read"
    return None


def _mostly_numbers(file: Path) -> bool:
    try:
        with file.open("rb") as stream:
            text = decode_text(stream.read(_SAMPLE_BYTES))
    except OSError:
        return True  # the reader will say what is wrong
    numbers = _NUMBER.findall(text)
    return len(numbers) >= _FEWEST_NUMBERS and sum(map(len, numbers)) >= _LEAST_SHARE * len("".join(text.split()))
