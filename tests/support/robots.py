"""URDF text from short descriptions, and its forward kinematics in plain NumPy."""

from xml.etree import ElementTree

import numpy as np

from supple.maths import quaternion
from supple.model import Pose

TO_MODEL = np.array([[0, 1, 0, 0], [0, 0, 1, 0], [1, 0, 0, 0], [0, 0, 0, 1.0]])  # +Z up, +X facing +Z
LIMIT = '<limit lower="-1" upper="2" velocity="3" effort="1"/>'


def link(name, inside=""):
    return f'<link name="{name}">{inside}</link>'


def joint(parent, child, kind="revolute", inside=LIMIT):
    """It is named "to_" and its child."""
    ends = f'<parent link="{parent}"/><child link="{child}"/>'
    return f'<joint name="to_{child}" type="{kind}">{ends}{inside}</joint>'


def hung(parent, child, kind="revolute", inside=LIMIT, body=""):
    """A link and its joint, on one line."""
    return link(child, body) + joint(parent, child, kind, inside)


def robot(*parts, base=""):
    """Line 2 is the link "base", and each part has a line after it."""
    return "\n".join(['<robot name="test">', link("base", base), *parts, "</robot>"])


def written(path, contents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return path


def turn(axis, angle):
    """Rodrigues' formula, as a 4x4 matrix."""
    cross, matrix = np.cross(np.eye(3), np.divide(axis, np.linalg.norm(axis))), np.eye(4)
    matrix[:3, :3] += np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
    return matrix


def shift(by):
    matrix = np.eye(4)
    matrix[:3, 3] = by
    return matrix


def link_matrices(path, values):
    """Each link's matrix in model space, where the joints have `values` by name."""
    joints = {joint.find("child").get("link"): joint for joint in ElementTree.parse(path).getroot().findall("joint")}

    def three(joint, tag, attribute, default):
        return np.array(([e.get(attribute, default) for e in joint.findall(tag)] or [default])[0].split(), float)

    def matrix(name):
        if (joint := joints.get(name)) is None:
            return TO_MODEL
        (roll, pitch, yaw), axis = three(joint, "origin", "rpy", "0 0 0"), three(joint, "axis", "xyz", "1 0 0")
        origin = shift(three(joint, "origin", "xyz", "0 0 0"))
        origin = origin @ turn((0, 0, 1), yaw) @ turn((0, 1, 0), pitch) @ turn((1, 0, 0), roll)
        if (value := values.get(joint.get("name"))) is not None:
            slides = joint.get("type") == "prismatic"
            origin = origin @ (shift(value * axis / np.linalg.norm(axis)) if slides else turn(axis, value))
        return matrix(joint.find("parent").get("link")) @ origin

    return {link.get("name"): matrix(link.get("name")) for link in ElementTree.parse(path).getroot().findall("link")}


def posed(skeleton, values):
    """The pose in which the named hinges and sliders have `values`."""
    translations, rotations = skeleton.offsets.copy(), skeleton.rotations.copy()
    for name, limit in skeleton.limits.items():
        if limit.name in values:
            i, (slide, twist) = skeleton.index(name), limit.moved(np.array(values[limit.name]), np.zeros(3))
            translations[i] += quaternion.rotate(rotations[i], slide)
            rotations[i] = quaternion.multiply(rotations[i], twist)
    return Pose(skeleton, translations=translations, rotations=rotations)
