"""The program that runs ufbx: an FBX file on standard input, and its scene as plain data on standard output.

    python child.py UFBX_FOLDER SECONDS BYTES

The output is one line of JSON and then the bytes of its arrays, each of which stands in the JSON as
{"array": [type code, offset, bytes, width]}. To start quickly, this imports neither NumPy nor the rest of Supple.
"""

import contextlib
import ctypes
import importlib
import json
import os
import sys
from array import array
from collections.abc import Iterable, Iterator
from typing import Any

Record = dict[str, Any]

_MAX_DEPTH = 1_000
_MAX_FRAMES_BETWEEN_KEYS = 16_384
_CAPTURE_RATE = 19.5  # keys as dense as this are frames already, and their Euler angles may jump
_STEP = 5e-5  # seconds that a stepped key takes: too short to pass for a frame
_UP_AXES = {(0, 2, 4): "y", (0, 4, 3): "z"}  # from ufbx's right, up and front


def held(value: Any) -> Any:
    """`value`, made safe if it is one of ufbx's objects."""
    if type(value) is tuple:
        return tuple(map(held, value))
    return Held(value) if type(value).__module__ == "ufbx" else value


class Held:
    """One of ufbx's objects, and all that is reached through it, with the reference that the binding fails to add."""

    def __init__(self, raw: Any) -> None:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(raw))
        self.raw = raw

    def __getattr__(self, name: str) -> Any:
        return held(getattr(self.raw, name))

    def __iter__(self) -> Iterator[Any]:
        return (held(self.raw[i]) for i in range(len(self.raw)))

    def __bool__(self) -> bool:
        return not hasattr(self.raw, "__len__") or len(self.raw) > 0


class Extraction:
    """Copies what Supple needs out of a scene. Nodes, meshes and materials refer to each other by ufbx's numbers."""

    def __init__(self, data: bytes) -> None:
        self.ufbx = ufbx = importlib.import_module("ufbx")
        self.payload = bytearray()
        self._images: dict[bytes, int] = {}
        options = {
            "file_format": ufbx.FileFormat.FBX,
            "node_depth_limit": _MAX_DEPTH,
            "use_blender_pbr_material": True,
            "skip_skin_vertices": True,
        }
        self.scene = held(ufbx.load_memory(data, **options))
        axes = self.scene.settings.axes
        self.up = _UP_AXES.get(axes)
        if self.up is None and {axis // 2 for axis in axes} == {0, 1, 2}:  # it faces another way, or is left-handed
            self.up = "z" if axes.up == ufbx.CoordinateAxis.POSITIVE_Z else "y"
            options["target_axes"] = getattr(ufbx, f"axes_right_handed_{self.up}_up")
            options["space_conversion"] = ufbx.SpaceConversion.ADJUST_TRANSFORMS
            options["handedness_conversion_axis"] = ufbx.MirrorAxis.X
            self.scene = held(ufbx.load_memory(data, **options))
        rate = self.scene.settings.frames_per_second
        self.fps = rate if 1 <= rate <= 1000 else 30.0

    def record(self) -> Record:
        scene = self.scene
        return {
            "unit": scene.settings.unit_meters,
            "up": self.up,
            "fps": self.fps,
            "application": scene.metadata.original_application.name,
            "nodes": [self._node(node) for node in scene.nodes],
            "meshes": [self._mesh(mesh) for mesh in scene.meshes],
            "materials": [self._material(material) for material in scene.materials],
            "images": [self._array("B", content) for content in self._images],
            "takes": [self._take(stack) for stack in scene.anim_stacks],
            "repairs": [warning.type.name for warning in scene.metadata.warnings],
        }

    def _array(self, code: str, values: Held | Iterable[Any], width: int = 1) -> Record:
        start, source = len(self.payload), values.raw if isinstance(values, Held) else values
        self.payload += memoryview(source if width > 1 and source else array(code, source))  # type: ignore[arg-type]
        return {"array": [code, start, len(self.payload) - start, width]}

    def _node(self, node: Held) -> Record:
        turns = [held(self.ufbx.find_prop(node.props.raw, name)) for name in ("PreRotation", "PostRotation")]
        bind = node.bind_pose and held(self.ufbx.get_bone_pose(node.bind_pose.raw, node.raw))
        return {
            "name": node.name,
            "parent": _number(node.parent),
            "kind": node.attrib_type.name,
            "local": node.local_transform,
            "pre_and_post": [turn.value_vec4[:3] if turn else (0, 0, 0) for turn in turns],
            "inherit": node.inherit_mode.name,
            "scale_from": _number(node.inherit_scale_node),
            "world": node.node_to_world,
            "bind": bind and bind.bone_to_world,
            "geometry": node.geometry_to_node,
            "mesh": _number(node.mesh),
            "materials": [_number(material) for material in node.materials],
            "visible": node.visible,
        }

    def _mesh(self, mesh: Held) -> Record:
        return {
            "positions": self._array("d", mesh.vertices, 3),
            "corners": self._array("I", mesh.vertex_indices),
            "faces": self._array("I", mesh.faces, 2),
            "face_materials": self._array("I", mesh.face_material),
            "normals": self._attribute(mesh.vertex_normal, 3),
            "colors": self._attribute(mesh.vertex_color, 4),
            "uvs": [[uvs.name, self._attribute(uvs.vertex_uv, 2)] for uvs in mesh.uv_sets],
            "skins": [self._skin(skin) for skin in mesh.skin_deformers],
            "channels": [self._channel(channel) for blend in mesh.blend_deformers for channel in blend.channels],
            "cached": bool(mesh.cache_deformers),
        }

    def _attribute(self, attribute: Held, width: int) -> list[Record] | None:
        if not attribute.exists:
            return None
        return [self._array("d", attribute.values, width), self._array("I", attribute.indices)]

    def _skin(self, skin: Held) -> Record:
        method, methods = skin.skinning_method, self.ufbx.SkinningMethod
        is_mixed = method == methods.BLENDED_DQ_LINEAR and any(weight > 0 for weight in skin.dq_weights.raw)
        clusters = [
            {
                "node": _number(cluster.bone_node),
                "bind": cluster.geometry_to_bone,
                "world": cluster.bind_to_world,
                "vertices": self._array("I", cluster.vertices),
                "weights": self._array("d", cluster.weights),
            }
            for cluster in skin.clusters
        ]
        return {"dual_quaternion": method == methods.DUAL_QUATERNION, "mixed": is_mixed, "clusters": clusters}

    def _channel(self, channel: Held) -> Record:
        shapes = [
            {
                "at": key.target_weight,
                "vertices": self._array("I", key.shape.offset_vertices),
                "positions": self._array("d", key.shape.position_offsets, 3),
                "normals": self._array("d", key.shape.normal_offsets, 3),
                "shares": self._array("d", key.shape.offset_weights),
            }
            for key in channel.keyframes
        ]
        return {"id": channel.element_id, "name": channel.name, "weight": channel.weight, "shapes": shapes}

    def _material(self, material: Held) -> Record:
        pbr, fbx, is_pbr = material.pbr, material.fbx, material.features.pbr.enabled
        clear = _value(fbx.transparency_factor, 0)[0] * sum(_value(fbx.transparency_color, 1)) / 3
        return {
            "name": material.name,
            "color": _value(pbr.base_color, 0.8),
            "factor": _value(pbr.base_factor, 1)[0],
            "opacity": _value(pbr.opacity, material.props.find_real("Opacity", 1 - clear))[0],
            "surface": {"metallic": _value(pbr.metalness, 0)[0], "roughness": _value(pbr.roughness, 0.8)[0]}
            if is_pbr
            else {},
            "texture": self._texture(pbr.base_color, fbx.diffuse_color),
            "cutout": self._texture(pbr.opacity, fbx.transparency_color, fbx.transparency_factor),
        }

    def _texture(self, *slots: Held) -> Record | None:
        """The first image behind any of a material's `slots`, through layers and shader graphs."""
        file = next((file for slot in slots if slot.texture for file in slot.texture.file_textures), None)
        if file is None:
            return None
        content = file.content
        return {
            "names": [name for name in (file.relative_filename, file.absolute_filename) if name],
            "image": self._images.setdefault(content, len(self._images)) if content else None,
            "uv_set": file.uv_set,
            "transform": file.texture_to_uv if file.has_uv_transform else None,
        }

    def _take(self, stack: Held) -> Record:
        options = {
            "resample_rate": self.fps,
            "minimum_sample_rate": min(_CAPTURE_RATE, 0.99 * self.fps),
            "max_keyframe_segments": _MAX_FRAMES_BETWEEN_KEYS,
            "step_handling": self.ufbx.BakeStepHandling.CUSTOM_DURATION,
            "step_custom_duration": _STEP,
        }
        baked = held(self.ufbx.bake_anim(self.scene.raw, stack.anim.raw, **options))
        curves = (curve for layer in stack.layers for value in layer.anim_values for curve in value.curves)
        keyed = [curve for curve in curves if curve and curve.keyframes]
        return {
            "name": stack.name,
            "span": [stack.time_begin, stack.time_end],
            "keyed": [min(curve.min_time for curve in keyed), max(curve.max_time for curve in keyed)]
            if keyed
            else None,
            "nodes": [
                [node.typed_id, channel, self._keys(getattr(node, f"{channel}_keys"), width)]
                for node in baked.nodes
                for channel, width in (("translation", 3), ("rotation", 4), ("scale", 3))
            ],
            "channels": [
                [element.element_id, self._keys(prop.keys, 3)]
                for element in baked.elements
                for prop in element.props
                if prop.name == "DeformPercent"
            ],
        }

    def _keys(self, keys: Held, width: int) -> Record:
        """Rows of a time and a value. Keys come by the million and are no elements, so they alone are not held."""
        rows = array("d")
        for key in keys.raw:
            rows.append(key.time)
            rows.extend(key.value)
        return self._array("d", rows, 1 + width)


def _number(element: Held | None) -> int | None:
    return None if element is None else int(element.typed_id)


def _value(slot: Held, default: float) -> list[float]:
    """A material's colour or number, as three numbers."""
    if not slot.has_value:
        return [default] * 3
    return list(slot.value_vec4[:3]) if slot.value_components >= 3 else [slot.value_vec4.x] * 3


def _limit(seconds: int, memory: int) -> None:
    if sys.platform != "win32":
        import resource

        for kind, most in ((resource.RLIMIT_CPU, seconds), (resource.RLIMIT_AS, memory), (resource.RLIMIT_CORE, 0)):
            with contextlib.suppress(OSError, ValueError):  # a lower one is in force, or the system has no such limit
                resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))


def main(folder: str, seconds: str, memory: str) -> None:
    sys.path.append(folder)
    _limit(int(seconds), int(memory))
    try:
        extraction = Extraction(sys.stdin.buffer.read())
        record, payload = extraction.record(), extraction.payload
    except Exception as error:
        record, payload = {"error": type(error).__name__, "message": str(error)}, bytearray()
    with os.fdopen(sys.stdout.fileno(), "wb") as stream:  # buffered, whatever the environment asks for
        stream.write(json.dumps(record).encode() + b"\n")
        stream.write(payload)
    os._exit(0)  # taking ufbx's objects down in order is slow, and can crash


if __name__ == "__main__":
    main(*sys.argv[1:])
