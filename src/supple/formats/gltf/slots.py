"""A section of a file in which things keep the indices that they were read at."""

import json
from collections.abc import Mapping

from supple.formats.gltf.tree import Json


class Slots:
    """The first `count` places are the original file's, and are empty until they are claimed."""

    def __init__(self, count: int) -> None:
        self.specs: list[Json | None] = [None] * count
        self._added: dict[str, int] = {}

    def claim(self, index: int | None, spec: Json) -> int:
        """Put `spec` at the `index` that it came from, or at the end if it is new or something else is there."""
        if index is not None and self.specs[index] in (None, spec):
            self.specs[index] = spec
            return index
        index = self._added.setdefault(json.dumps(spec), len(self.specs))
        if index == len(self.specs):
            self.specs.append(spec)
        return index

    def closed(self) -> tuple[list[Json], Mapping[int, int]]:
        """The section without its empty places, and where each index has gone."""
        kept = {index: spec for index, spec in enumerate(self.specs) if spec is not None}
        return list(kept.values()), {old: new for new, old in enumerate(kept)}
