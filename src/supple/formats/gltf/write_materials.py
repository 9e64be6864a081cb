"""Materials, with their textures and images. Those of the original file keep their indices, used or not."""

from typing import Any

from supple.errors import InvalidValueError
from supple.formats.gltf import textures
from supple.formats.gltf.carried import FileData, MaterialData, carried_by
from supple.formats.gltf.read_materials import material_fields
from supple.formats.gltf.slots import Slots
from supple.formats.gltf.tree import Json, Place, copied, mapped, put, without
from supple.model import Material

_SECTIONS = ("textures", "samplers", "images")
_UNSAID = material_fields({"materials": [{}]}, 0)  # what glTF takes where a material says nothing


class Materials:
    """The materials of a file that is being written.

    Attributes:
        required: the extensions without which the new materials and textures cannot be shown.
    """

    def __init__(self, source: FileData | None) -> None:
        document = source.document if source else {}
        self._token = source.token if source else None
        self._originals: list[Json] = document.get("materials", [])
        self._slots = Slots(len(self._originals))
        self._sections: dict[str, list[Json]] = {key: list(document.get(key, ())) for key in _SECTIONS}
        self._indices: dict[Material, int] = {}
        self.required: list[str] = []

    def index(self, material: Material) -> int:
        """The index of `material`, which is added if need be."""
        if material not in self._indices:
            data = carried_by(material.carried, MaterialData)
            own = data.index if data and data.token == self._token else None
            spec = {} if data is None else self._imported(data) if own is None else copied(self._originals[own])
            self._update(spec, material, material_fields(data.library, data.index) if data else _UNSAID)
            self._indices[material] = self._slots.claim(own, spec)
        return self._indices[material]

    def uv_sets(self, index: int) -> tuple[int, int]:
        """The set of texture coordinates that a material's base colour uses, and how many sets it needs in all."""
        spec, used = self._slots.specs[index] or {}, [-1]
        textures.with_references(spec, len(self._sections["textures"]), lambda r: used.append(textures.uv_set(r)))
        return textures.base_uv_set(spec), max(used) + 1

    def finish(self) -> Json:
        """The document's materials, textures, samplers and images."""
        materials = [self._originals[i] if spec is None else spec for i, spec in enumerate(self._slots.specs)]
        return {"materials": materials, **self._sections}

    def _update(self, spec: Json, material: Material, before: dict[str, Any]) -> None:
        """Change in `spec` only what differs from `before`, so that the rest comes back as it went in."""
        surface = spec.setdefault("pbrMetallicRoughness", {}) if _differs(material, before) else {}
        holder, factor, texture = textures.base_color(spec)
        for field, owner, key, value in (
            ("name", spec, "name", material.name),
            ("color", holder, factor, [_share(part) for part in material.color]),
            ("metallic", surface, "metallicFactor", _share(material.metallic)),
            ("roughness", surface, "roughnessFactor", _share(material.roughness)),
            ("alpha_mode", spec, "alphaMode", material.alpha_mode.upper()),
            ("alpha_cutoff", spec, "alphaCutoff", max(float(material.alpha_cutoff), 0.0)),
            ("double_sided", spec, "doubleSided", bool(material.double_sided)),
        ):
            if getattr(material, field) != before[field]:
                owner[key] = value
        if material.texture != before["texture"]:
            reference = material.texture and self._painted(holder.get(texture, {}), material.texture, material.name)
            put(holder, texture, reference)

    def _painted(self, reference: Json, image: bytes, name: str) -> Json:
        """`reference`, to a texture that shows `image` through the same sampler."""
        kind = textures.media_type(image)
        if kind not in ("image/png", "image/jpeg", "image/webp"):
            raise InvalidValueError(f"the texture of material {name!r} must be the bytes of a PNG, JPEG or WebP file")
        old = self._sections["textures"][reference["index"]] if reference else {}
        texture = without(old, "source", "extensions")
        source: Json = {"source": self._add("images", {"bufferView": bytes(image), "mimeType": kind})}
        if kind == "image/webp":
            self.required.append(textures.WEBP)
            source = {"extensions": {textures.WEBP: source}}
        return {**reference, "index": self._add("textures", texture | source)}

    def _imported(self, data: MaterialData) -> Json:
        """A material of another file, whose textures are copied into this one."""
        library = data.library

        def portable(part: Any, place: Place) -> Any:
            if place[-1:] != ("extensions",) or "extras" in place or not isinstance(part, dict):
                return part
            part = without(part, *library["extensions"])  # these refer to tables that stay behind
            self.required += [name for name in part if name in library["extensionsRequired"]]
            return part

        def brought(reference: Json) -> Json:
            texture = mapped(library["textures"][reference["index"]], portable)
            if "sampler" in texture:
                texture["sampler"] = self._add("samplers", mapped(library["samplers"][texture["sampler"]], portable))
            for holder in textures.image_holders(texture):
                holder["source"] = self._add("images", mapped(library["images"][holder["source"]], portable))
            return {**reference, "index": self._add("textures", texture)}

        spec = mapped(library["materials"][data.index], portable)
        return textures.with_references(spec, len(library["textures"]), brought)

    def _add(self, section: str, spec: Json) -> int:
        if spec not in self._sections[section]:
            self._sections[section].append(spec)
        return self._sections[section].index(spec)


def _differs(material: Material, fields: dict[str, Any]) -> bool:
    return any(getattr(material, field) != value for field, value in fields.items())


def _share(value: float) -> float:
    return min(max(float(value), 0.0), 1.0)
