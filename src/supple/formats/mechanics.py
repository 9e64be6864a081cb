"""Limits and masses as JSON, which has no infinity: a bound or a speed that is left out is unlimited."""

import math
from typing import Any

from supple.errors import InvalidValueError
from supple.model import Cone, Hinge, Inertia, Mimic, Slider
from supple.model.limits import Limit

_UNLIMITED = {"low": -math.inf, "high": math.inf, "speed": math.inf}


def limit_data(limit: Limit) -> dict[str, Any]:
    """Its `type`, and its fields by name."""
    data: dict[str, Any] = {"type": type(limit).__name__.lower(), "axis": list(limit.axis)}
    data |= {key: float(value) for key in _UNLIMITED if math.isfinite(value := getattr(limit, key))}
    if isinstance(limit, Cone):
        swing = list(limit.swing) if isinstance(limit.swing, tuple) else limit.swing
        data |= {"swing": swing, "across": limit.across and list(limit.across), "centre": list(limit.centre)}
    elif mimic := limit.mimic:
        tie = {"joint": mimic.joint, "factor": float(mimic.factor), "offset": float(mimic.offset)}
        data |= {"name": limit.name, "mimic": tie}
    else:
        data["name"] = limit.name
    return {key: value for key, value in data.items() if value is not None}


def limit_from(data: dict[str, Any]) -> Limit:
    """The reverse of `limit_data`."""
    kind, axis = data["type"], data["axis"]
    low, high, speed = (float(data.get(key, default)) for key, default in _UNLIMITED.items())
    if kind == "cone":
        centre = data.get("centre", (0, 0, 0, 1))
        return Cone(axis, low, high, data["swing"], across=data.get("across"), centre=centre, speed=speed)
    if kind not in ("hinge", "slider"):
        raise InvalidValueError(f"a limit's type must be hinge, slider or cone, not {kind!r}")
    name, tie = data.get("name"), data.get("mimic")
    mimic = None if tie is None else Mimic(str(tie["joint"]), float(tie["factor"]), float(tie["offset"]))
    shape = Hinge if kind == "hinge" else Slider
    return shape(axis, low, high, speed=speed, name=None if name is None else str(name), mimic=mimic)


def inertia_data(inertia: Inertia) -> dict[str, Any]:
    """Its fields by name."""
    return {"mass": float(inertia.mass), "centre": inertia.centre.tolist(), "moments": inertia.moments.tolist()}


def inertia_from(data: dict[str, Any]) -> Inertia:
    """The reverse of `inertia_data`."""
    return Inertia(data["mass"], data["centre"], data["moments"])
