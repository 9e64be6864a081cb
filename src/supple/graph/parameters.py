"""Each character's values of a graph's parameters."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError, unknown_name
from supple.graph.engine import Engine
from supple.graph.values import LARGEST, OwnSpeed
from supple.maths.arrays import Floats, finite


class Parameters(Mapping[str, Floats]):
    """Names to writable float64 arrays (count,). An array goes stale when characters are added or removed."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        names, triggers = engine.program.parameters, engine.program.triggers
        self._columns = {
            name: i for i, name in enumerate(names) if name not in triggers and not isinstance(name, OwnSpeed)
        }

    def __getitem__(self, name: str) -> Floats:
        if name not in self._columns:
            raise unknown_name("parameter", name, self._columns)
        return self._engine.unsettled.parameters[:, self._columns[name]]

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        column, values = self[name], finite(f"parameter {name!r}", values, np.float64)
        if values.shape not in ((), (1,), column.shape):
            raise InvalidValueError(f"parameter {name!r} takes one value or {len(column)}, not shape {values.shape}")
        column[:] = values

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __repr__(self) -> str:
        return f"<Parameters: {', '.join(self)}>"

    def _check(self) -> None:
        """Refuse values that would lead a kernel astray. It runs every step, so it makes no temporary array."""
        if not self._engine.kernels.all_below(self._engine.unsettled.parameters, LARGEST):
            for name, column in self.items():
                if len(wrong := np.flatnonzero(~(np.abs(column) < LARGEST))):
                    raise InvalidValueError(
                        f"parameter {name!r} is {column[wrong[0]]:g} for the character in row {wrong[0]}"
                    )
