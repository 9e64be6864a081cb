"""The files around a model. The games ignore letter case, so this does."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from supple.errors import file_error

IMAGES = (".png", ".tga", ".jpg", ".jpeg", ".pcx", ".bmp", ".webp")

_MAX_DEPTH = 16


class Folder:
    """A model's folder. Names are matched against what is there, so that none can lead out of it."""

    def __init__(self, path: Path, allow_outside: bool) -> None:
        self.path, self._resolved, self._allow_outside = path, path.resolve(), allow_outside
        self.name = self._resolved.name
        self._listings: dict[Path, dict[str, Path]] = {}

    def file(self, name: str) -> Path | None:
        """The file of this name, if there is one."""
        found = self._listing(self.path).get(name.casefold())
        if found and not self._is_allowed(found):
            cure = "move it in, or allow that with allow_outside (--allow-outside)"
            raise file_error(found, f"it is a link that leads outside the model's folder; {cure}")
        return found

    def files(self, *suffixes: str) -> list[Path]:
        """Those with any of these suffixes, in order of name."""
        listing = self._listing(self.path)
        return [file for name, file in listing.items() if name.endswith(suffixes) and self._is_allowed(file)]

    def image(self, name: str) -> Path | None:
        """The image that a model calls `name`. That is a path from the game's top folder, with any suffix or none."""
        *folders, last = name.replace("\\", "/").casefold().split("/")[-_MAX_DEPTH:]
        stem = last.rpartition(".")[0] or last
        spellings = [last] * last.endswith(IMAGES) + [base + suffix for base in (stem, last) for suffix in IMAGES]
        for listing in self._places(folders):
            for spelling in spellings:
                if spelling in listing and self._is_allowed(listing[spelling]):
                    return listing[spelling]
        return None

    def _places(self, folders: list[str]) -> Iterator[dict[str, Path]]:
        """What is at that path from any folder above, if that is allowed; and at any end of it from this one."""
        ways = [(top, folders) for top in self._resolved.parents if self._allow_outside and folders]
        for top, way in ways + [(self.path, folders[skip:]) for skip in range(len(folders) + 1)]:
            listing = self._listing(top)
            for step in way:
                listing = self._listing(listing[step]) if step in listing and self._is_allowed(listing[step]) else {}
            yield listing

    def _listing(self, folder: Path) -> dict[str, Path]:
        if folder not in self._listings:
            self._listings[folder] = {}
            with contextlib.suppress(OSError):
                found = sorted(file for file in folder.iterdir() if not file.name.startswith("._"))
                self._listings[folder] = {file.name.casefold(): file for file in found}
        return self._listings[folder]

    def _is_allowed(self, file: Path) -> bool:
        return self._allow_outside or self._resolved in Path(os.path.realpath(file)).parents
