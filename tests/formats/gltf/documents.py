"""Small glTF documents, built without Supple, and what the tests do with them."""

import base64
import io
import json
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from supple.errors import FileError
from supple.formats import table
from support import outside

CODES = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
KINDS = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
QUARTER_TURN = [0, 0, 0.5**0.5, 0.5**0.5]  # about Z


class Document(dict):
    """The JSON, with one buffer that grows."""

    def __init__(self, **sections):
        super().__init__(asset={"version": "2.0"}, **sections)
        self.binary = b""

    def add(self, section, **spec):
        self.setdefault(section, []).append(spec)
        return len(self[section]) - 1

    def view(self, data, **spec):
        start = len(self.binary)
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **spec)

    def array(self, values, dtype="float32", **spec):
        values = np.array(values, dtype).reshape(len(values), -1)
        shape = {"componentType": CODES[dtype], "type": KINDS[values.shape[1]], "count": len(values)}
        bounds = {"min": values.min(0).tolist(), "max": values.max(0).tolist()} if np.isfinite(values).all() else {}
        return self.add("accessors", bufferView=self.view(values.tobytes()), **shape, **bounds, **spec)

    def mesh(self, positions=TRIANGLE, attributes=(), **primitive):
        attributes = {"POSITION": self.array(positions), **dict(attributes)}
        return self.add("meshes", primitives=[{"attributes": attributes, **primitive}])

    def influences(self, slots, weights, number=0):
        return {f"JOINTS_{number}": self.array(slots, "uint8"), f"WEIGHTS_{number}": self.array(weights)}

    def skin(self, joints, origins):
        """Each joint is bound where it stands unturned at its origin."""
        matrices = np.tile(np.eye(4), (len(joints), 1, 1))
        matrices[:, 3, :3] = -np.array(origins)
        return self.add("skins", joints=joints, inverseBindMatrices=self.array(matrices))

    def channel(self, target, times, values, interpolation="LINEAR"):
        """In the last animation. A `target` is (node, path), or a JSON pointer."""
        if "animations" not in self:
            self.add("animations", samplers=[], channels=[])
        if isinstance(target, str):
            spec = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": target}}}
        else:
            spec = {"path": target[1]} | ({} if target[0] is None else {"node": target[0]})
        animation = self["animations"][-1]
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": spec})
        sampler = {"input": self.array(times), "output": self.array(values), "interpolation": interpolation}
        animation["samplers"].append(sampler)

    def texture(self, image):
        source = self.add("images", bufferView=self.view(image), mimeType="image/png")
        return {"index": self.add("textures", source=source)}

    def text(self, uri=None):
        buffer = {"byteLength": len(self.binary)} | ({"uri": uri} if uri else {})
        return json.dumps(({"buffers": [buffer]} if self.binary else {}) | self).encode()

    def save(self, path):
        """As a GLB or with a data URI, by the suffix."""
        if path.suffix == ".gltf":
            path.write_bytes(self.text(data_uri(self.binary)))
        else:
            text = self.text()
            text += b" " * (-len(text) % 4)
            body = struct.pack("<I4s", len(text), b"JSON") + text
            body += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary if self.binary else b""
            path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
        return path

    def load(self, folder):
        return table.read(self.save(folder / "in.glb"))


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def image(color, kind="PNG"):
    stream = io.BytesIO()
    Image.new("RGB", (2, 2), color).save(stream, kind)
    return stream.getvalue()


def rich():
    """A valid document with some of everything, and a child listed before its parent."""
    d = Document(scene=0, scenes=[{"name": "stage", "nodes": [1, 3, 4], "extras": {"floor": 2}}], extras={"by": "é"})
    d["asset"]["copyright"] = "nobody"
    d["extensionsUsed"] = ["KHR_lights_punctual", "KHR_animation_pointer", "KHR_materials_clearcoat", "X_notes"]
    d["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}
    d["extensions"]["X_notes"] = {"node": 2, "mesh": 1, "bufferView": d.view(b"note"), "accessor": d.array([7, 8])}
    d.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 0.1})
    d.add("materials", name="spare")
    coat = {"KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatTexture": d.texture(image("blue"))}}
    surface = {"baseColorTexture": d.texture(image("red")) | {"texCoord": 1}, "baseColorFactor": [1, 0.5, 0.25, 1]}
    d["textures"][1]["sampler"] = d.add("samplers", magFilter=9728)
    d.add("materials", name="paint", pbrMetallicRoughness=surface, extensions=coat, extras={"id": 5})
    attributes = {
        "NORMAL": d.array([[0, 0, 1]] * 3),
        "TANGENT": d.array([[1, 0, 0, 1]] * 3),
        "TEXCOORD_0": d.array([[0, 0]] * 3),
        "TEXCOORD_1": d.array([[0, 0], [1, 0], [0, 1]]),
        "COLOR_0": d.array([[255, 0, 0, 255]] * 3, "uint8", normalized=True),
        "_HEAT": d.array([1, 2, 3]),
        **d.influences([[0, 1, 0, 0]] * 3, [[0.25, 0.75, 0, 0]] * 3),
    }
    targets = [{"POSITION": d.array(np.eye(3) * i), "TANGENT": d.array(np.eye(3))} for i in (1, 2)]
    d.mesh(attributes=attributes, material=1, targets=targets, indices=d.array([0, 1, 2], "uint8"), extras={"p": 1})
    d["meshes"][0] |= {"name": "body", "weights": [0.5, 0], "extras": {"targetNames": ["smile", "frown"]}}
    d.mesh(mode=1, indices=d.array([0, 1, 1, 2], "uint16"))
    patch = {
        "indices": {"bufferView": d.view(b"\1"), "componentType": 5121},
        "values": {"bufferView": d.view(bytes(12))},
    }
    d["accessors"][-1] |= {"sparse": {"count": 1, **patch}, "max": [0, 1, 0]}
    d["nodes"] = [
        {"name": "tip", "translation": [0, 1, 0], "extras": {"tag": "t"}},
        {"name": "base", "children": [2, 0], "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 0, 0, 1]},
        {"name": "wire", "mesh": 1, "rotation": QUARTER_TURN, "scale": [1, 2, 1]},
        {"name": "body", "mesh": 0, "skin": d.skin([1, 0], [[0, 0, 0], [0, 1, 0]])},
        {"name": "eye", "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
    ]
    d["skins"][0] |= {"name": "rig", "skeleton": 1}
    d.channel((0, "rotation"), [0, 1], [[0, 0, 0, 1], QUARTER_TURN])
    d.channel((0, "translation"), [0, 1], np.arange(18).reshape(6, 3) / 9, "CUBICSPLINE")
    d.channel((3, "weights"), [0, 0.5], [0, 1, 1, 0], "STEP")
    d.channel("/materials/1/pbrMetallicRoughness/roughnessFactor", [0, 1], [0.25, 0.75])
    d["animations"][0] |= {"name": "wave", "extras": {"loop": True}}
    d["animations"][0]["channels"][0]["extras"] = {"c": 1}
    d["animations"][0]["samplers"][0]["extras"] = {"s": 1}
    return d


def oracle(path, clip=None):
    """The judge's reader, which shares no code with Supple."""
    return outside.judge_module("readers").Gltf(path, clip)


def json_of(path):
    data = Path(path).read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]] if data[:4] == b"glTF" else data)


def vertices(character, pose=None):
    """(..., vertex, 3), of all the meshes together."""
    nothing = np.zeros((*(pose.shape if pose else ()), 0, 3))
    return np.concatenate([nothing, *(part.positions for part in character.deform(pose))], axis=-2)


def refusal(path, options=None):
    """The message with which reading fails, less the path. It must be one short line."""
    with pytest.raises(FileError) as caught:
        table.read(path, options)
    message = str(caught.value)
    assert message.startswith(f"{path}: ")
    assert message.isprintable()
    assert len(message) < len(str(path)) + 400
    return message.removeprefix(f"{path}: ")
