"""A VRM's expressions and gaze. The file's own account of them rides along; changed ones go into its `extras`."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from supple.errors import warn
from supple.formats.files import check_limit
from supple.formats.gltf.carried import FileData
from supple.formats.gltf.extras import VERSION, ours_in, reading, with_ours, without_ours
from supple.formats.gltf.limits import MAX_MORPHS
from supple.formats.gltf.tree import Json, dig, is_index, objects
from supple.formats.gltf.vrm import NEW, OLD
from supple.model import Expression, Gaze, Skeleton
from supple.model.face import LOOKS

_OVERRIDDEN = {
    "overrideMouth": ("aa", "ih", "ou", "ee", "oh"),
    "overrideBlink": ("blink", "blinkLeft", "blinkRight"),
    "overrideLookAt": LOOKS,
}
_FROM_OLD = {
    **dict(zip(("joy", "sorrow", "fun"), ("happy", "sad", "relaxed"), strict=True)),
    **dict(zip("aiueo", _OVERRIDDEN["overrideMouth"], strict=True)),
    **dict(zip(("blink", "blink_l", "blink_r"), _OVERRIDDEN["overrideBlink"], strict=True)),
    **{name.lower(): name for name in ("angry", "neutral", *LOOKS)},
}
_RANGES = {"inward": "HorizontalInner", "outward": "HorizontalOuter", "down": "VerticalDown", "up": "VerticalUp"}


def read_face(path: Path, document: Json, morphs: Sequence[Sequence[str]]) -> tuple[dict[str, Expression], Gaze | None]:
    """The expressions and the gaze of a document, given the names of each node's `morphs`."""
    if (ours := ours_in(document)) is not None:
        if ours.get("version") == VERSION:
            with reading():
                gaze = Gaze(**ours["gaze"]) if "gaze" in ours else None
                return _expressions(path, dict(ours.get("expressions", {})), morphs), gaze
        warn(f"{path}: the expressions in its extras are of version {ours.get('version')!r:.20}, and are not read")
    specs: Json = {}
    for name, spec in _new_specs(document) if NEW in document.get("extensions", ()) else _old_specs(path, document):
        if specs.setdefault(name, spec) is not spec:
            warn(f"{path}: left out a second expression named {name!r:.60}")
    return _expressions(path, specs, morphs), _gaze(document)


def with_face(document: Json, skeleton: Skeleton, source: FileData | None, morphs: Mapping[int, list[int]]) -> Json:
    """`document` with the skeleton's face in its extras, unless it says the same already. `morphs` are each node's."""
    before = (source.skeleton.expressions, source.skeleton.gaze) if source else ({}, None)
    bare = without_ours(document)
    if (skeleton.expressions, skeleton.gaze) == before and bare is document:
        return document
    places: dict[str, list[Json]] = {}
    for node, own in morphs.items():
        for index, morph in enumerate(own):
            places.setdefault(skeleton.morph_names[morph], []).append({"node": node, "index": index})
    specs = {
        name: {
            "binds": [place | {"weight": w} for morph, w in mix.morphs.items() for place in places.get(morph, ())],
            **{key: value for key in ("binary", "blocks", "fades") if (value := getattr(mix, key))},
        }
        for name, mix in skeleton.expressions.items()
    }
    return with_ours(bare, {"expressions": specs} | ({"gaze": asdict(skeleton.gaze)} if skeleton.gaze else {}))


def _expressions(path: Path, specs: Json, morphs: Sequence[Sequence[str]]) -> dict[str, Expression]:
    """From specs as `with_face` writes them."""
    found, broken = {}, []
    for name, spec in specs.items():
        mix: dict[str, float] = {}
        for bind in objects(spec["binds"]):
            node, index, weight = bind.get("node"), bind.get("index"), _number(bind.get("weight", 1))
            if is_index(node, len(morphs)) and is_index(index, len(morphs[node])) and weight is not None:
                mix[morphs[node][index]] = mix.get(morphs[node][index], 0) + weight
            else:
                broken.append(name)
        found[name] = Expression(mix, **{key: spec[key] for key in ("binary", "blocks", "fades") if key in spec})
    if broken:
        others = f" and {len(set(broken)) - 1} more" * (len(set(broken)) > 1)
        warn(f"{path}: expression {broken[0]!r:.60}{others} lost the parts that name no morph target of the file")
    return found


def _new_specs(document: Json) -> Iterator[tuple[str, Json]]:
    for kind in ("preset", "custom"):
        group = dig(document, "extensions", NEW, "expressions", kind)
        for name, spec in group.items() if isinstance(group, dict) else ():
            blocks, fades = (
                [
                    other
                    for key, family in _OVERRIDDEN.items()
                    if dig(spec, key) == how and name not in family
                    for other in family
                ]
                for how in ("block", "blend")
            )
            binds, binary = dig(spec, "morphTargetBinds"), dig(spec, "isBinary") is True
            yield name, {"binds": binds, "binary": binary, "blocks": blocks, "fades": fades}


def _old_specs(path: Path, document: Json) -> Iterator[tuple[str, Json]]:
    """These bind meshes and not nodes, with weights up to 100."""
    if not (groups := objects(dig(document, "extensions", OLD, "blendShapeMaster", "blendShapeGroups"))):
        return
    showing: list[list[int]] = [[] for _ in document.get("meshes", ())]
    for node, spec in enumerate(document["nodes"]):
        if "mesh" in spec:
            showing[spec["mesh"]].append(node)
    count = 0
    for number, group in enumerate(groups):
        binds = []
        for bind in objects(group.get("binds")):
            nodes = showing[mesh] if is_index(mesh := bind.get("mesh"), len(showing)) else [-1]
            check_limit(path, "parts of expressions", count := count + len(nodes), MAX_MORPHS)
            weight = _number(bind.get("weight", 100))
            binds += [{"node": node, "index": bind.get("index"), "weight": weight and weight / 100} for node in nodes]
        name = _FROM_OLD.get(str(group.get("presetName")).lower()) or str(group.get("name") or f"expression_{number}")
        yield name, {"binds": binds, "binary": group.get("isBinary") is True}


def _gaze(document: Json) -> Gaze | None:
    if isinstance(spec := dig(document, "extensions", NEW, "lookAt"), dict):
        by_expressions, prefix, keys = spec.get("type") == "expression", "rangeMap", ("inputMaxValue", "outputScale")
    elif isinstance(spec := dig(document, "extensions", OLD, "firstPerson"), dict):
        by_expressions, prefix, keys = spec.get("lookAtTypeName") == "BlendShape", "lookAt", ("xRange", "yRange")
    else:
        return None
    ranges = {}
    for direction, name in _RANGES.items():
        most, given = (_number(dig(spec, prefix + name, key)) for key in keys)
        given = (1 if by_expressions else 10) if given is None else given
        ranges[direction] = (
            math.radians(90 if most is None else abs(most)),
            given if by_expressions else math.radians(given),
        )
    return Gaze(**ranges, by_expressions=by_expressions)


def _number(value: Any) -> float | None:
    return float(value) if type(value) in (int, float) and abs(value) < 1e6 else None
