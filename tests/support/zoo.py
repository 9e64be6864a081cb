"""Seeded synthetic rigs whose right answer is known by construction: people of many conventions, and beasts."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from supple.model import Character, Mesh, Skeleton, Skin
from supple.model.roles import FINGERS, PARENT_ROLE, SIDES
from support.rig_conventions import CONVENTIONS

EXTRAS = ("tail", "ears", "hair", "skirt", "cape", "wings", "sword")
BEASTS = ("quadruped", "bird", "dinosaur", "lizard", "insect", "spider", "centaur")
X, Y, Z = np.eye(3)
_MIRRORS = (np.ones(3), np.array([-1.0, 1, 1]))
_KANJI = dict(zip(FINGERS, ("親指", "人指", "中指", "薬指", "小指"), strict=True))


class Sketch:
    """Joints by name, in a space in which Y is up and the figure faces +Z."""

    def __init__(self, rng):
        self.rng, self.parents, self.points, self.fleshed, self.roles, self.flesh = rng, {}, {}, set(), {}, {}

    def add(self, name, parent, point, *, fleshed=True):
        self.parents[name], self.points[name] = parent, np.array(point, float)
        if fleshed:
            self.fleshed.add(name)
        return name

    def chain(self, name, parent, points):
        for i, point in enumerate(points):
            parent = self.add(f"{name}_{i}", parent, point)
        return parent

    def pair(self, name, parent, points):
        for side, mirror in zip("LR", _MIRRORS, strict=True):
            self.chain(f"{name}_{side}", parent, np.array(points) * mirror)

    def character(self, *, skinned=True):
        """In random axes and unit, with random bone rolls and order of siblings."""
        names = self._shuffled(None)
        parents = [names.index(self.parents[name]) if self.parents[name] else -1 for name in names]
        turn, unit = Rotation.random(random_state=self.rng), 10 ** self.rng.uniform(-1, 2)
        points = unit * turn.apply([self.points[name] for name in names])
        rolls = Rotation.random(len(names), random_state=self.rng)
        above = Rotation.concatenate([rolls, Rotation.identity()])[parents].inv()
        offsets = above.apply(points - np.vstack([points, np.zeros(3)])[parents])
        skeleton = Skeleton(names, parents, offsets, rotations=(above * rolls).as_quat())
        if not skinned:
            return Character(skeleton)
        slots = np.array([[i] for i, name in enumerate(names) if name in self.fleshed for _ in range(self._size(name))])
        vertices = unit * turn.apply([self._middle(names[i]) for i in slots[:, 0]])
        skin = Skin(np.arange(len(names)), np.linalg.inv(skeleton.rest.matrices()), slots, np.ones(slots.shape))
        return Character(skeleton, [Mesh(vertices, np.zeros((0, 3), int), skin=skin)])

    def _shuffled(self, parent):
        children = [name for name, above in self.parents.items() if above == parent]
        return [name for child in self.rng.permutation(children).tolist() for name in (child, *self._shuffled(child))]

    def _size(self, name):
        return int(self.rng.integers(2, 8)) * (4 if name == self.roles.get("head") else 1)

    def _middle(self, name):
        if name in self.flesh:
            return self.flesh[name]
        point, below = self.points[name], [self.points[c] for c, above in self.parents.items() if above == name]
        onward = np.mean(below, axis=0) - point if below else 0.5 * (point - self.points[self.parents[name]])
        return point + 0.5 * onward


def nameless(character):
    """The character with its joints called j0, j1, ..., and no map."""
    names = [f"j{i}" for i in range(len(character.skeleton))]
    skeleton = replace(character.skeleton, names=names, original_names=names, humanoid={})
    return replace(character, skeleton=skeleton, clips=[replace(clip, skeleton=skeleton) for clip in character.clips])


def person(convention, seed, *, extras=None, digitigrade=False):
    """A sketch with its `roles`. It has random proportions and rest pose, and by default two random `EXTRAS`."""
    rng = np.random.default_rng([seed, *convention.encode()])
    sketch, marks = Sketch(rng), _landmarks(rng, digitigrade)
    words, finger_names, lines = CONVENTIONS[convention]
    for side, word, mirror in zip(SIDES, words.split(), _MIRRORS, strict=True):
        sided = {name: point * mirror for name, point in marks.items()}
        for line in lines.strip().splitlines():
            if side == "left" or "{}" in line:
                _add_line(sketch, line.replace("{}", word), sided, side)
        if finger_names:
            _add_fingers(sketch, finger_names.replace("{}", word), sided, side)
        sketch.flesh[sketch.roles[side + "Foot"]] = (sided["ankle"] + sided["ball"]) / 2
        sketch.flesh[sketch.roles[side + "LowerArm"]] = (sided["elbow"] + sided["wrist"]) / 2
    for extra in rng.choice(EXTRAS, 2, replace=False) if extras is None else extras:
        _add_extra(sketch, extra, marks)
    return sketch


def _aim(down, forward=0.0):
    """The direction that is `down` degrees below the left and `forward` degrees ahead."""
    down, forward = np.radians([down, forward])
    return np.array([np.cos(down) * np.cos(forward), -np.sin(down) * np.cos(forward), np.sin(forward)])


def _landmarks(rng, digitigrade):
    """Of the left side, for legs of length 1. One figure in four is a cartoon."""
    u, cartoon = rng.uniform, rng.random() < 0.25
    trunk, arm = (u(0.8, 1.6), u(0.8, 1.3)) if cartoon else (u(0.5, 0.7), u(0.58, 0.75))
    thigh, splay, bend = u(0.46, 0.54), 90 - u(0, 10), u(25, 40) if digitigrade else u(0, 6)
    m = {"pelvis": np.zeros(3), "hip": X * trunk * u(0.13, 0.22) - Y * u(0, 0.06)}
    m["knee"] = m["hip"] + thigh * _aim(splay, bend)
    m["ankle"] = m["knee"] + (1 - thigh) * _aim(splay, -bend)
    m["ball"] = m["ankle"] + (Z * 0.12 - Y * 0.3 if digitigrade else Z * u(0.1, 0.2) - Y * u(0.05, 0.1))
    m |= {"toe": m["ball"] + Z * 0.08, "pole": m["knee"] + Z * 0.6, "origin": Y * m["ball"][1]}
    m["collar"] = trunk * (Y + Z * u(-0.08, 0.08))
    m["neck"] = m["collar"] + trunk * Y * u(0.05, 0.15)
    m["head"] = m["neck"] + trunk * (Y * u(0.12, 0.22) + Z * 0.03)
    for name, offset in {"crown": (0, 0.4, 0), "eye": (0.06, 0.12, 0.16), "jaw": (0, -0.02, 0.06)}.items():
        m[name] = m["head"] + trunk * np.array(offset)
    m["shoulder"] = m["collar"] + X * trunk * u(0.27, 0.4)
    m["clavicle"] = m["collar"] + trunk * np.array([u(0.03, 0.1), u(-0.1, 0.05), u(0, 0.08)])
    m["breast"] = 0.7 * m["collar"] + trunk * (0.15 * X + 0.15 * Z)
    drop, upper = rng.choice([0, 45, 82]) + u(-5, 5), u(0.49, 0.56)
    along, below = _aim(drop, u(0, 25)), _aim(drop + 90)
    m["elbow"] = m["shoulder"] + arm * upper * _aim(drop, u(-4, 0))
    m["wrist"] = m["elbow"] + arm * (1 - upper) * along
    hand = arm * u(0.28, 0.38)
    m |= {"knuckles": m["wrist"] + 0.5 * hand * along, "fingertips": m["wrist"] + hand * along}
    for i, finger in enumerate(FINGERS):
        across = np.cross(along, -below) * (2.5 - i)
        knuckle = m["knuckles"] + 0.11 * hand * across if i else m["wrist"] + hand * (0.12 * along + 0.05 * across)
        aim = along + u(0, 0.3) * below + 0.05 * across if i else 0.7 * along + 0.25 * across + 0.3 * below
        m[f"{finger}0"] = m["wrist"] + 0.25 * (knuckle - m["wrist"])
        m |= {f"{finger}{n}": knuckle + hand * share * aim for n, share in enumerate((0, 0.22, 0.37), 1)}
    return m


def _add_line(sketch, line, marks, side):
    parent, *joints = line.split()
    parent = None if parent == "-" else parent
    for joint in joints:
        name, _, rest = joint.partition("@")
        place, _, role = rest.partition("=")
        start, _, towards = place.partition("~")
        end, _, share = towards.partition(".")
        point = marks[start] + (float(f"0.{share}") * (marks[end] - marks[start]) if end else 0)
        parent = sketch.add(name.lstrip("!"), parent, point, fleshed=not name.startswith("!"))
        if role:
            sketch.roles[side + role if role[0].isupper() else role] = parent


def _add_fingers(sketch, patterns, marks, side):
    *palm, bone = patterns.split()
    for digit, (finger, parts) in enumerate(FINGERS.items()):
        words, parent = {"finger": finger, "digit": digit, "kanji": _KANJI[finger]}, sketch.roles[side + "Hand"]
        if palm and digit:
            parent = sketch.add(palm[0].format(**words), parent, marks[f"{finger}0"])
        for n, part in enumerate(parts, 1):
            parent = sketch.roles[side + part] = sketch.add(bone.format(n=n, **words), parent, marks[f"{finger}{n}"])


def _add_extra(sketch, extra, marks):
    def on(role):
        return sketch.roles.get(role) or on(PARENT_ROLE[role])

    def strand(start, step, count):
        return [start + np.array(step) * i / (count - 1) for i in range(count)]

    u, count, trunk = sketch.rng.uniform, sketch.rng.integers(3, 7), marks["collar"][1]
    if extra == "tail":
        sketch.chain("tail", on("hips"), strand(-0.1 * Z, (0, u(-0.8, 0.4), -u(0.3, 1.2)), count))
    elif extra == "ears":
        sketch.pair("ear", on("head"), strand(marks["crown"] + 0.08 * X, (0.1, u(0.2, 0.6), 0), 3))
    elif extra == "hair":
        sketch.pair("hair", on("head"), strand(marks["crown"] + 0.12 * X - 0.1 * Z, (0.2, -u(0.5, 1.3), -0.2), count))
    elif extra == "skirt":
        length = u(0.3, 0.9)
        for i, angle in enumerate(np.radians([20, 65, 115, 160])):
            out = np.sin(angle) * X + np.cos(angle) * Z
            sketch.pair(f"skirt{i}", on("hips"), strand(0.28 * trunk * out + 0.05 * Y, 0.2 * out - length * Y, count))
    elif extra == "cape":
        start = marks["collar"] + trunk * (0.2 * X - 0.2 * Z)
        sketch.pair("cape", on("upperChest"), strand(start, (0.1, -u(0.6, 1) * (trunk + 0.9), -0.2), count))
    elif extra == "wings":
        root, span = 0.8 * marks["collar"] + trunk * (0.12 * X - 0.22 * Z), u(0.5, 1.5)
        shape = np.array([(0, 0, 0), (0.3, 0.2, -0.15), (0.65, 0.3, -0.2), (1, 0, -0.3)])
        sketch.pair("wing", on("upperChest"), root + span * shape)
    else:
        sketch.chain("sword", on("rightHand"), strand(marks["knuckles"] * _MIRRORS[1], (0, 0, u(0.5, 1.2)), 2))


def beast(kind, seed):
    """A sketch of one of `BEASTS`, whose level trunk runs from its hips at the origin to +Z."""
    rng = np.random.default_rng([seed, *kind.encode()])
    sketch, u = Sketch(rng), rng.uniform
    length = u(0.3, 0.6) if kind in ("bird", "insect", "spider") else u(0.8, 1.6)
    front = length * (Z + Y * u(*((0, 0.45) if kind in ("bird", "dinosaur") else (-0.1, 0.15))))
    chest = sketch.chain("spine", sketch.add("hips", None, (0, 0, 0)), np.linspace(0, front, 4)[1:])
    sketch.chain("tail", "hips", np.linspace(-0.1 * Z, -u(0.3, 1.5) * Z, 4))
    if kind == "centaur":
        torso = sketch.chain("torso", chest, front + np.outer([0.2, 0.4, 0.6], Y))
        sketch.pair("arm", torso, front + 0.7 * Y + np.outer([0.05, 0.2, 0.5, 0.78], X))
        sketch.chain("neck", torso, front + np.outer([0.75, 0.87], Y))
    else:
        sketch.chain("neck", chest, front + np.outer([0.15, 0.3, 0.5], Z + u(0, 1.5) * Y))
    if kind in ("lizard", "insect", "spider"):
        _add_sprawling_legs(sketch, {"lizard": 2, "insect": 3, "spider": 4}[kind])
        return sketch
    x, bend = u(0.1, 0.2), u(0.03, 0.18)
    sketch.pair("leg", "hips", [(x, -0.05, 0), (x, -0.42, bend), (x, -0.75, -bend), (x, -1, 0), (x, -1, 0.1)])
    if kind == "bird":
        shape = np.array([(0.08, 0, 0), (0.4, 0.1, -0.1), (0.8, 0.1, 0.05), (1.3, 0.05, -0.2)])
        sketch.pair("wing", chest, front + u(0.8, 1.8) * shape)
    elif kind == "dinosaur":
        sketch.pair("arm", chest, front + np.array([(x, -0.1, 0), (x, -0.3, 0), (x, -0.35, 0.18), (x, -0.4, 0.25)]))
    else:
        drop = 1 + front[1]
        shape = [(x / 2, 0, 0), (x, -0.2 * drop, 0.1), (x, -0.55 * drop, 0), (x, -0.9 * drop, 0), (x, -drop, 0.05)]
        sketch.pair("foreleg", chest, front + np.array(shape))
    return sketch


def _add_sprawling_legs(sketch, pairs):
    u = sketch.rng.uniform
    fan, arch, height = u(25, 60), u(0, 0.3), u(0.15, 0.4)
    for i, share in enumerate(np.linspace(0, 1, pairs)):
        parent = ("hips", "spine_0", "spine_1", "spine_2")[round(3 * share)]
        steps = np.outer([0.1, 0.45, 0.8, 0.95], _aim(0, fan * (2 * share - 1)))
        shape = steps + np.outer([0, arch, -0.6 * height, -height], Y)
        sketch.pair(f"leg{i}", parent, sketch.points[parent] + u(0.9, 1.1) * shape)
