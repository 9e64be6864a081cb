"""Small ASCII FBX files, written by the tests themselves."""

import base64
import itertools

import numpy as np

TICKS = 46_186_158_000  # in a second
_NAMES = {"t": "Lcl Translation", "r": "Lcl Rotation", "s": "Lcl Scaling"}
_LINEAR, _STEP = 4, 2


def array(name, values):
    flat = np.ravel(values).tolist()
    return f"{name}: *{len(flat)} {{\na: {','.join(map(repr, flat))}\n}}\n"


def properties(values):
    lines = []
    for name, value in values.items():
        kind = "Vector3D" if np.ndim(value) else "int" if isinstance(value, int) else "double"
        kind = "KString" if isinstance(value, str) else kind
        text = f'"{value}"' if isinstance(value, str) else ",".join(map(repr, np.ravel(value).tolist()))
        lines.append(f'P: "{_NAMES.get(name, name)}", "{kind}", "", "A",{text}\n')
    return f"Properties70: {{\n{''.join(lines)}}}\n"


def layer(kind, name, values, mapping="ByPolygonVertex"):
    header = f'MappingInformationType: "{mapping}"\nReferenceInformationType: "Direct"\n'
    return f"LayerElement{kind}: 0 {{\n{header}{array(name, values)}}}\n"


class Scene:
    """Each method adds an object and returns its number. Lengths are centimetres, and there are 30 frames a second."""

    def __init__(self, **settings):
        axes = {"UpAxis": 1, "UpAxisSign": 1, "FrontAxis": 2, "FrontAxisSign": 1, "CoordAxis": 0, "CoordAxisSign": 1}
        self.settings = axes | {"UnitScaleFactor": 1.0, "TimeMode": 6} | settings
        self._objects, self._connections, self._numbers = [], [], itertools.count(1000)

    def add(self, kind, name, subkind, body, owner=None, slot=None):
        number = next(self._numbers)
        self._objects.append(f'{kind}: {number}, "{kind}::{name}", "{subkind}" {{\n{body}}}\n')
        if owner is not None:
            self.connect(number, owner, slot)
        return number

    def connect(self, number, owner, slot=None):
        self._connections.append(f'C: "OP",{number},{owner},"{slot}"\n' if slot else f'C: "OO",{number},{owner}\n')

    def node(self, name, parent=0, **values):
        return self.add("Model", name, "Null", properties({"InheritType": 1, "RotationActive": 1} | values), parent)

    def bone(self, name, parent=0, **values):
        node = self.node(name, parent, **values)
        self.add("NodeAttribute", name, "LimbNode", 'TypeFlags: "Skeleton"\n', node)
        return node

    def mesh(self, node, points, polygons, layers=""):
        corners = [corner for polygon in polygons for corner in (*polygon[:-1], ~polygon[-1])]
        body = array("Vertices", np.array(points, float)) + array("PolygonVertexIndex", corners) + layers
        return self.add("Geometry", "", "Mesh", body, node)

    def skin(self, mesh, clusters, method="Linear"):
        """`clusters` has for each bone its vertices, their weights and its model matrix at binding."""
        skin = self.add("Deformer", "", "Skin", f'SkinningType: "{method}"\n', mesh)
        for bone, (vertices, weights, world) in clusters.items():
            body = array("Indexes", vertices) + array("Weights", weights)
            body += array("Transform", np.linalg.inv(world).T) + array("TransformLink", np.transpose(world))
            self.connect(bone, self.add("Deformer", "", "Cluster", body, skin))

    def material(self, node, name, **values):
        return self.add("Material", name, "", 'ShadingModel: "lambert"\n' + properties(values), node)

    def texture(self, material, file, slot="DiffuseColor", content=None, **values):
        names = f'FileName: "{file}"\nRelativeFilename: "{file}"\n'
        texture = self.add("Texture", file, "", names + properties(values), material, slot)
        if content:
            self.add("Video", file, "Clip", f'{names}Content: ,"{base64.b64encode(content).decode()}"\n', texture)

    def take(self, name, start, end, curves=(), stepped=False):
        """`curves` maps a node and one of "t", "r" and "s" to values (3,) by time in seconds."""
        span = properties({"LocalStart": round(start * TICKS), "LocalStop": round(end * TICKS)})
        base = self.add("AnimationLayer", "base", "", "", self.add("AnimationStack", name, "", span))
        for (node, channel), keys in dict(curves).items():
            group = self.add("AnimationCurveNode", channel, "", "", base)
            self.connect(group, node, _NAMES[channel])
            for axis, values in zip("XYZ", np.array(list(keys.values()), float).T, strict=True):
                body = array("KeyTime", [round(time * TICKS) for time in keys]) + array("KeyValueFloat", values)
                body += array("KeyAttrFlags", [_STEP if stepped else _LINEAR]) + array("KeyAttrDataFloat", [0] * 4)
                self.add("AnimationCurve", "", "", body + array("KeyAttrRefCount", [len(keys)]), group, f"d|{axis}")

    def save(self, path):
        path.write_text(
            "; FBX 7.5.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7500\n}\n"
            f"GlobalSettings: {{\n{properties(self.settings)}}}\n"
            f"Objects: {{\n{''.join(self._objects)}}}\nConnections: {{\n{''.join(self._connections)}}}\n"
        )
        return path
