import json
import math

import numpy as np
import pytest

import supple
from supple.errors import SuppleWarning
from supple.model import Hinge, Mimic, Slider
from support.cli import invoke
from support.outside import corpus
from support.robots import LIMIT, TO_MODEL, hung, joint, link, link_matrices, posed, robot, turn, written

WEIGHT = '<inertial><origin xyz="1 2 3"/><mass value="2"/><inertia ixx="1" iyy="2" izz="3" ixy="0.1"/></inertial>'
BOX = '<visual><origin xyz="0 1 0"/><geometry><box size="1 2 3"/></geometry></visual>'


def mimics(leader, factor=1, offset=0):
    return f'{LIMIT}<mimic joint="to_{leader}" multiplier="{factor}" offset="{offset}"/>'


def gripper(body=""):
    return robot(
        hung("base", "wrist", inside=LIMIT + '<origin xyz="0.5 0 1.5" rpy="0.1 0 0"/>', body=WEIGHT + body),
        hung("wrist", "finger", "prismatic", mimics("wrist", 0.5, 0.25)),
        hung("wrist", "ram", "prismatic"),
        hung("ram", "gear", "continuous", '<mimic joint="to_ram" multiplier="4" offset="1"/>'),
        hung("ram", "tool", "fixed", ""),
    )


def assert_moves_as_written(path, skeleton):
    rng = np.random.default_rng(0)
    names = [limit.name for limit in skeleton.limits.values() if limit.name]
    for values in [{}, *({name: rng.uniform(-3, 3) for name in names} for _ in range(5))]:
        expected = link_matrices(path, values)
        assert sorted(skeleton.names) == sorted(expected)
        np.testing.assert_allclose(posed(skeleton, values).matrices(), [*map(expected.get, skeleton.names)], atol=1e-5)


@pytest.mark.parametrize(("name", "movable"), [("panda", 9), ("ur5", 6)])
def test_real_arms_move_as_their_files_say_with_one_warning_for_their_meshes(name, movable):
    with pytest.warns(SuppleWarning, match=r"\.dae' and \d more: missing") as caught:
        skeleton = supple.load(path := corpus(f"urdf/{name}.urdf")).skeleton
    assert len(caught) == 1
    assert sum(limit.name is not None for limit in skeleton.limits.values()) == movable
    assert_moves_as_written(path, skeleton)


@pytest.mark.parametrize("seed", range(4))
def test_any_tree_in_any_order_moves_as_its_file_says(seed, tmp_path):
    rng, names, parts = np.random.default_rng(seed), ["base"], []
    for i in range(12):
        xyz, rpy, axis = (" ".join(map(str, three)) for three in rng.normal(size=(3, 3)) * [[0.3], [2], [5]])
        inside = f'<origin xyz="{xyz}" rpy="{rpy}"/><axis xyz="{axis}"/>{LIMIT}'
        kind = rng.choice(["revolute", "continuous", "prismatic", "fixed"])
        parts += [link(f"l{i}"), joint(rng.choice(names), f"l{i}", kind, inside)]
        names.append(f"l{i}")
    path = written(tmp_path / "tree.urdf", robot(*rng.permutation(parts)))
    assert_moves_as_written(path, supple.load(path).skeleton)


def test_each_kind_of_joint_gets_its_limit(load):
    assert dict(load(gripper()).skeleton.limits) == {
        "base": Hinge((1, 0, 0), 0, 0),
        "wrist": Hinge((1, 0, 0), -1, 2, speed=3, name="to_wrist"),
        "finger": Slider((1, 0, 0), -1, 2, speed=3, name="to_finger", mimic=Mimic("wrist", 0.5, 0.25)),
        "ram": Slider((1, 0, 0), -1, 2, speed=3, name="to_ram"),
        "gear": Hinge((1, 0, 0), -math.inf, math.inf, name="to_gear", mimic=Mimic("ram", 4, 1)),
        "tool": Hinge((1, 0, 0), 0, 0),
    }


def test_what_exporters_write_for_no_limit_is_none(load):
    inside = '<limit lower="-1e16" upper="inf" velocity="0"/>'
    limits = load(
        robot(hung("base", "a", inside=inside), hung("a", "b", "fixed", '<axis xyz="0 0 0"/>'))
    ).skeleton.limits
    assert limits["a"] == Hinge((1, 0, 0), -math.inf, math.inf, name="to_a")


def test_a_line_of_mimics_is_tied_to_its_first_joint(load):
    parts = hung("base", "c", inside=mimics("b", 5, 7)), hung("base", "b", inside=mimics("a", 2, 3)), hung("base", "a")
    limits = load(robot(*parts, hung("base", "d", inside=mimics("c", -1)))).skeleton.limits
    assert [limits[name].mimic for name in "abcd"] == [None, Mimic("a", 2, 3), Mimic("a", 10, 22), Mimic("a", -10, -22)]


@pytest.mark.parametrize(
    ("kind", "inside", "doubt", "limit"),
    [
        ("floating", "", "is floating", None),
        ("planar", '<axis xyz="0 0 1"/>', "is planar", Hinge((0, 0, 1), -math.inf, math.inf, name="to_a")),
        ("revolute", "", "has no <limit>", Hinge((1, 0, 0), -math.inf, math.inf, name="to_a")),
        ("prismatic", '<limit effort="1"/>', "cannot move", Slider((1, 0, 0), 0, 0, name="to_a")),
        ("revolute", mimics("nobody"), "mimics a joint that", Hinge((1, 0, 0), -1, 2, speed=3, name="to_a")),
    ],
)
def test_doubtful_joints_share_one_warning(load, kind, inside, doubt, limit):
    with pytest.warns(SuppleWarning, match=rf"line 3: joint 'to_a' \(and 1 more\) {doubt}") as caught:
        skeleton = load(robot(hung("base", "a", kind, inside), hung("a", "b", kind, inside))).skeleton
    assert len(caught) == 1
    assert skeleton.limits.get("a") == limit


def test_an_origin_may_have_a_quaternion(load):
    skeleton = load(robot(hung("base", "a", "fixed", '<origin quat_xyzw="0 0 2 2"/>'))).skeleton
    np.testing.assert_allclose(skeleton.rest.matrices()[1], TO_MODEL @ turn((0, 0, 1), np.pi / 2), atol=1e-6)


def test_moments_are_turned_into_the_links_axes_and_no_mass_is_no_inertia(load):
    weight = WEIGHT.replace("<origin", f'<origin rpy="0 0 {np.pi / 4}"').replace('ixy="0.1"', "")
    inertias = load(
        robot(hung("base", "a", body='<inertial><mass value="0"/></inertial>'), base=weight)
    ).skeleton.inertias
    assert list(inertias) == ["base"]
    assert (inertias["base"].mass, *inertias["base"].centre) == (2, 1, 2, 3)
    np.testing.assert_allclose(inertias["base"].moments, [[1.5, -0.5, 0], [-0.5, 1.5, 0], [0, 0, 3]], atol=1e-12)


@pytest.mark.parametrize("size", [0.2, 1, 30])
def test_a_humanoid_robot_of_any_size_is_taken_as_it_is(load, size):
    def part(parent, child, *xyz):
        return hung(parent, child, inside=LIMIT + '<origin xyz="{} {} {}"/>'.format(*np.multiply(xyz, size)))

    parts = [part("base", "chest", 0, 0, 0.3), part("chest", "head", 0, 0, 0.3)]
    for side, y in ("left_", 1), ("right_", -1):
        for top, bones in (
            ("base", {"thigh": (0, 0.1, 0), "shin": (0, 0, -0.4), "foot": (0, 0, -0.4), "toe": (0.1, 0, -0.05)}),
            ("chest", {"upper_arm": (0, 0.2, 0.2), "forearm": (0, 0.3, 0), "hand": (0, 0.25, 0)}),
        ):
            names = [top, *(side + bone for bone in bones)]
            parts += [part(names[i], names[i + 1], x, y * out, z) for i, (x, out, z) in enumerate(bones.values())]
    android = load(robot(*parts))
    assert (android.origin.unit, android.origin.up, android.origin.guessed) == (1, "z", ())
    assert android.skeleton.humanoid["leftHand"] == "left_hand"
    places = android.skeleton.rest.positions(["left_hand", "left_toe"]) / size
    np.testing.assert_allclose(places, [[0.75, 0.5, 0], [0.1, -0.85, 0.1]], atol=1e-5)


@pytest.mark.parametrize(("up", "lands"), [("z", (2, 3, 1)), ("y", (-3, 2, 1))])
def test_x_faces_forward_whichever_axis_is_up(load, up, lands):
    skeleton = load(robot(hung("base", "a", "fixed", '<origin xyz="1 2 3"/>')), up=up).skeleton
    np.testing.assert_allclose(skeleton.rest.positions()[1], lands, atol=1e-6)


@pytest.mark.parametrize("body", ["", BOX], ids=["bare", "drawn"])
def test_a_unit_scales_lengths_and_leaves_angles(load, body):
    whole, small = load(gripper(body)), load(gripper(body), unit=0.5)
    limits, inertia = small.skeleton.limits, small.skeleton.inertias["wrist"]
    assert limits["wrist"] == whole.skeleton.limits["wrist"]
    assert limits["finger"] == Slider(
        (1, 0, 0), -0.5, 1, speed=1.5, name="to_finger", mimic=Mimic("wrist", 0.25, 0.125)
    )
    assert limits["gear"].mimic == Mimic("ram", 8, 1)
    assert (inertia.mass, *inertia.centre, inertia.moments[1, 1]) == (2, 0.5, 1, 1.5, 0.5)
    out, half_out = posed(whole.skeleton, {"to_ram": 2}), posed(small.skeleton, {"to_ram": 1})
    np.testing.assert_allclose(half_out.positions(), out.positions() / 2, atol=1e-6)
    for large, little in zip(whole.deform(out), small.deform(half_out), strict=True):
        np.testing.assert_allclose(little.positions, large.positions / 2, atol=1e-6)


SAVED = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: ('<?xml version="1.0" encoding="ISO-8859-1"?>' + text).encode("latin-1"),
    "a stale declaration": lambda text: '<?xml version="1.0" encoding="UTF-16"?>' + text,
    "a licence first": lambda text: '\n<!-- ---- MIT ---- -->\n<?xml version="1.0"?>\n' + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "decimal commas": lambda text: text.replace(".", ","),
    "wrapped": lambda text: text.replace("0.5 0 1.5", " 5e-1\t0\n+1.5 "),
    "a doctype": lambda text: "<!DOCTYPE robot>" + text,
    "xacro in a comment": lambda text: text.replace("\n", "<!-- <xacro:if value='${x}'/> -->", 1),
    "extensions": lambda text: text.replace("\n", '<gazebo><a:b c="${d}"/><joint name="j"/></gazebo>', 1),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(load, how):
    text = gripper().replace("tool", "clé")
    clean, saved = load(text).skeleton, load(SAVED[how](text)).skeleton
    assert saved.matches(clean)
    assert saved.limits == clean.limits


def test_info_shows_limits_and_masses(tmp_path, capsys):
    path = written(tmp_path / "gripper.urdf", gripper())
    lines = [" ".join(line.split()) for line in invoke(capsys, "info", path).out.splitlines()]
    assert {
        "mass 2 kg, on 1 joint",
        "limits 4, and 2 locked",
        "wrist to_wrist hinge -57.3 to 114.6 degrees, 171.9 degrees/s",
        "ram to_ram slider -1 to 2 m, 3 m/s",
        "gear to_gear hinge unlimited, mimics ram",
    } <= set(lines)
    facts = json.loads(invoke(capsys, "info", path, "--json").out, parse_constant=pytest.fail)
    mimic = {"joint": "ram", "factor": 4, "offset": 1}
    assert facts["limits"]["gear"] == {"type": "hinge", "axis": [1, 0, 0], "name": "to_gear", "mimic": mimic}
    assert facts["inertias"]["wrist"]["centre"] == [1, 2, 3]
