"""The shape of the JSON that Supple interprets. What passes `check` can be indexed without further care.

A rule is a `Leaf`, a list of one rule for all items, or a dictionary of rules. There a key that ends in "!" is
required and "*" stands for every key. Rules are tried on whole columns of values, as files have thousands of accessors.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from typing import Any, TypeAlias

from supple.errors import InvalidValueError
from supple.formats.gltf.accessors import COMPONENTS, SHAPES
from supple.formats.gltf.compression import DRACO, MESHOPT
from supple.formats.gltf.meshopt import MODES
from supple.formats.gltf.meshopt_filters import FILTERS
from supple.formats.gltf.tree import Json, Place, spelled

_LARGEST = 3.4e38  # that float32 holds


@dataclass(frozen=True)
class Leaf:
    """A rule for plain values: their `types`, and a `test` of all of them together, given the document."""

    wanted: str
    types: tuple[type, ...]
    test: Callable[[list[Any], Json], bool] = lambda values, document: True


Rule: TypeAlias = "Leaf | list[Any] | dict[str, Any]"


def _whole(least: int, most: int = 2**53) -> Leaf:
    wanted = f"a whole number from {least}" + f" to {most}" * (most < 2**53)
    return Leaf(wanted, (int,), lambda values, _: least <= min(values) and max(values) <= most)


def _index(section: str) -> Leaf:
    return Leaf(
        f"the index of one of the file's {section}",
        (int,),
        lambda values, document: min(values) >= 0 and max(values) < len(document.get(section, ())),
    )


def _one_of(*choices: Any) -> Leaf:
    wanted = f"one of {', '.join(map(str, choices))}"
    return Leaf(wanted, (type(choices[0]),), lambda values, _: set(values) <= set(choices))


def _numbers(length: int) -> Leaf:
    return Leaf(
        f"a list of {length} finite numbers",
        (list,),
        lambda values, document: set(map(len, values)) == {length} and _fits(values, [_NUMBER], document),
    )


_NUMBER = Leaf("a finite number", (int, float), lambda values, _: max(map(abs, values)) < _LARGEST)
_TEXT = Leaf("a string", (str,))
_FLAG = Leaf("true or false", (bool,))
_ACCESSOR, _NODE = _index("accessors"), _index("nodes")
_EXTENDED: Json = {"extensions": {}}
_NAMED = {"name": _TEXT, **_EXTENDED}
_IN_VIEW = {"bufferView!": _index("bufferViews"), "byteOffset": _whole(0)}
_UV_SET = {"texCoord": _whole(0, 255)}
_TEXTURE = {"index!": _index("textures"), **_UV_SET, "extensions": {"KHR_texture_transform": _UV_SET}}
_IN_BUFFER = {"buffer!": _index("buffers"), "byteOffset": _whole(0), "byteLength!": _whole(0)}
_MESHOPT = {
    **_IN_BUFFER,
    "byteStride!": _whole(1, 256),
    "count!": _whole(0),
    "mode!": _one_of(*MODES),
    "filter": _one_of(*FILTERS),
}
_DRACO = {"bufferView!": _index("bufferViews"), "attributes!": {"*": _whole(0)}}

_DOCUMENT: dict[str, Any] = {
    "extensionsUsed": [_TEXT],
    "extensionsRequired": [_TEXT],
    **_EXTENDED,
    "buffers": [{"uri": _TEXT, "byteLength!": _whole(0), **_EXTENDED}],
    "bufferViews": [{**_IN_BUFFER, "byteStride": _whole(0, 2**16), "extensions": dict.fromkeys(MESHOPT, _MESHOPT)}],
    "accessors": [
        {
            "bufferView": _index("bufferViews"),
            "byteOffset": _whole(0),
            "componentType!": _one_of(*COMPONENTS),
            "type!": _one_of(*SHAPES),
            "count!": _whole(0),
            "normalized": _FLAG,
            "sparse": {
                "count!": _whole(0),
                "indices!": {**_IN_VIEW, "componentType!": _one_of(5121, 5123, 5125)},
                "values!": _IN_VIEW,
            },
            **_EXTENDED,
        }
    ],
    "images": [{"uri": _TEXT, "bufferView": _index("bufferViews"), "mimeType": _TEXT, **_NAMED}],
    "samplers": [{}],
    "textures": [
        {
            "source": _index("images"),
            "sampler": _index("samplers"),
            "extensions": {"*": {"source": _index("images")}},
        }
    ],
    "materials": [
        {
            **_NAMED,
            "pbrMetallicRoughness": {
                "baseColorFactor": _numbers(4),
                "baseColorTexture": _TEXTURE,
                "metallicRoughnessTexture": _TEXTURE,
                "metallicFactor": _NUMBER,
                "roughnessFactor": _NUMBER,
            },
            **dict.fromkeys(("normalTexture", "occlusionTexture", "emissiveTexture"), _TEXTURE),
            "alphaMode": _one_of("OPAQUE", "MASK", "BLEND"),
            "alphaCutoff": _NUMBER,
            "doubleSided": _FLAG,
            "extensions": {
                "KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": _numbers(4), "diffuseTexture": _TEXTURE}
            },
        }
    ],
    "meshes": [
        {
            **_NAMED,
            "weights": [_NUMBER],
            "primitives!": [
                {
                    "attributes!": {"*": _ACCESSOR},
                    "indices": _ACCESSOR,
                    "material": _index("materials"),
                    "mode": _whole(0, 6),
                    "targets": [{"*": _ACCESSOR}],
                    "extensions": {DRACO: _DRACO},
                }
            ],
        }
    ],
    "cameras": [{}],
    "nodes": [
        {
            **_NAMED,
            "children": [_NODE],
            "translation": _numbers(3),
            "rotation": _numbers(4),
            "scale": _numbers(3),
            "matrix": _numbers(16),
            "mesh": _index("meshes"),
            "skin": _index("skins"),
            "camera": _index("cameras"),
            "weights": [_NUMBER],
        }
    ],
    "skins": [{**_NAMED, "joints!": [_NODE], "inverseBindMatrices": _ACCESSOR, "skeleton": _whole(-1)}],
    "scenes": [{"nodes": [_NODE], **_EXTENDED}],
    "scene": _whole(0),
    "animations": [
        {
            **_NAMED,
            "samplers!": [
                {
                    "input!": _ACCESSOR,
                    "output!": _ACCESSOR,
                    "interpolation": _one_of("LINEAR", "STEP", "CUBICSPLINE"),
                    **_EXTENDED,
                }
            ],
            "channels!": [
                {"sampler!": _whole(0), "target!": {"node": _NODE, "path!": _TEXT, **_EXTENDED}, **_EXTENDED}
            ],
        }
    ],
}


def check(document: Json) -> None:
    """Refuse a `document` that breaks the schema, naming the place. Harmless oddities are mended in it."""
    sections: Json = {
        key: [{}] for key, rule in _DOCUMENT.items() if isinstance(rule, list) and isinstance(rule[0], dict)
    }
    if not all(isinstance(document.get(key, []), list) for key in sections):
        _mend(document, sections, document, ())  # first, as indices are held against their lengths
    if not _fits([document], _DOCUMENT, document):
        _mend(document, _DOCUMENT, document, ())


def _fits(values: list[Any], rule: Rule, document: Json) -> bool:
    if not values:
        return True
    types = set(map(type, values))
    if isinstance(rule, Leaf):
        return types.issubset(rule.types) and rule.test(values, document)
    if types != {type(rule)}:
        return False
    if isinstance(rule, list):
        return _fits(list(chain.from_iterable(values)), rule[0], document)
    present = set().union(*values)
    for marked, inner in rule.items():
        key = marked.removesuffix("!")
        column = _column(values, key) if key in present or key == "*" else []
        if (key != marked and len(column) < len(values)) or not _fits(column, inner, document):
            return False
    return True


def _column(objects: list[Json], key: str) -> list[Any]:
    if key == "*":
        return [part for spec in objects for part in spec.values()]
    try:
        return list(map(itemgetter(key), objects))
    except KeyError:
        return [spec[key] for spec in objects if key in spec]


def _mend(value: Any, rule: Rule, document: Json, place: Place) -> Any:
    """The slow way through one value, which either makes it fit or finds the fault."""
    if isinstance(rule, Leaf):
        if rule.types == (int,) and isinstance(value, float) and value.is_integer():
            value = int(value)
        if not _fits([value], rule, document):
            raise _fault(place, rule.wanted, value)
    elif isinstance(rule, list) and isinstance(value, list):
        value[:] = [_mend(part, rule[0], document, (*place, i)) for i, part in enumerate(value)]
    elif isinstance(rule, dict) and isinstance(value, dict):
        _mend_object(value, rule, document, place)
    else:
        raise _fault(place, "a list" if isinstance(rule, list) else "an object", value)
    return value


def _mend_object(value: Json, rule: dict[str, Any], document: Json, place: Place) -> None:
    if place[-2:-1] == ("targets",):  # early VRM exporters wrote -1 for what a morph target lacks, and gave it extras
        for key in [key for key, index in value.items() if index == -1 or key == "extras"]:
            del value[key]
    if "name" in rule and value.get("name", "") is None:
        del value["name"]
    for marked, inner in rule.items():
        for key in list(value) if marked == "*" else [marked.removesuffix("!")]:
            if key not in value and marked.endswith("!"):
                raise InvalidValueError(f"{spelled((*place, key))} is missing; export the file again")
            if key in value and not _fits([value[key]], inner, document):
                value[key] = _mend(value[key], inner, document, (*place, key))


def _fault(place: Place, wanted: str, value: Any) -> InvalidValueError:
    nested = isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, list | dict) for v in value))
    found = ("an object" if isinstance(value, dict) else "a list") if nested else f"{value!r:.60}"
    return InvalidValueError(f"{spelled(place)} must be {wanted}, not {found}; export the file again")
