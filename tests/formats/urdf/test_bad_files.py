import pytest

from supple.errors import FileError
from supple.formats.urdf import elements, tree, visuals
from support.robots import LIMIT, hung, joint, link, robot, written

LAUGHS = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
BALL = '<visual><geometry><sphere radius="1"/></geometry></visual>'


def arm(inside, kind="revolute"):
    return robot(hung("base", "a", kind, inside))


def follower(name, leader):
    return hung("base", name, inside=f'{LIMIT}<mimic joint="to_{leader}"/>')


BAD = [
    ("", "the file is empty"),
    ("not xml", "line 1: broken XML: syntax error"),
    (b"\0\1\2" * 9, "broken XML"),
    (robot(link("a"))[:-12], "line 3: broken XML inside link 'a' of line 3"),
    ("<!--\n\n-->\r" + robot('<link name="a">'), "line 7: broken XML inside link 'a' of line 6: mismatched tag"),
    ("<sdf/>", "no URDF file: it begins with <sdf>"),
    ("<robot/>", "has no <link>"),
    (f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]>' + robot(link("&e9;")), "line 1: entities"),
    ('<!DOCTYPE r [<!ENTITY e SYSTEM "other.txt">]>' + robot("&e;"), "line 1: entities"),
    (robot("<a>" * 5000), "levels of elements is over the limit"),
    (robot('<xacro:include filename="arm.xacro"/>'), "line 3: <xacro:include> is left over from xacro"),
    (arm(LIMIT + '<origin xyz="0 0 ${height / 2}"/>'), "is left over from xacro; expand the file"),
    (robot(link("$(arg prefix)hand")), "is left over from xacro"),
    (robot("<link/>"), "line 3: <link> has no name"),
    (robot(link("base")), "line 3: there is already a link 'base' on line 2"),
    (robot(link("a")), "line 3: links 'base' and 'a' are both roots"),
    (robot(hung("bass", "a")), "no link named 'bass' (did you mean 'base'?)"),
    (robot(hung("base", "a"), joint("a", "base")), "is its own ancestor"),
    (robot(hung("c", "a"), hung("c", "b"), hung("b", "c")), "link 'c' is its own ancestor"),
    (robot(hung("a", "a")), "line 3: link 'a' is its own ancestor"),
    (robot(hung("base", "a"), joint("base", "a").replace("to_a", "j")), "line 4: link 'a' is the child of both"),
    (robot('<joint name="j" type="fixed"/>'), "joint 'j' has no <parent>"),
    (arm(LIMIT, "revolte"), "did you mean 'revolute'?"),
    (arm(LIMIT + '<origin xyz="1 2"/>'), "line 3: the xyz of <origin> must be 3 numbers"),
    (arm(LIMIT + '<origin rpy="0 nan 0"/>'), "'nan' is not a finite number"),
    (arm(LIMIT + '<origin xyz="0 1e99 0"/>'), "'1e99' is too large"),
    (arm(LIMIT + '<origin quat_xyzw="0 0 0 0"/>'), "all zeros"),
    (arm(LIMIT + '<axis xyz="0 0 0"/>'), "the axis of joint 'to_a' has no length"),
    (arm('<limit lower="1" upper="-1"/>'), "no room between lower=1 and upper=-1"),
    (arm('<limit lower="inf" upper="inf"/>'), "no room between"),
    (arm('<limit lower="nan"/>'), "in the lower of <limit>, 'nan'"),
    (arm('<limit upper="pi"/>'), "in the upper of <limit>, 'pi'"),
    (robot(follower("a", "b"), follower("b", "a")), "joint 'to_a' ends up mimicking itself"),
    (robot(follower("a", "b"), hung("base", "b", "spherical")), "which is spherical and so has no single value"),
    (robot(base='<inertial><mass value="-1"/></inertial>'), "the mass of link 'base' is -1"),
    (robot(base=BALL.replace('"1"', '"-1"')), "the radius of <sphere> cannot be below zero"),
    (robot(base="<visual><geometry/></visual>"), "<geometry> is empty"),
]


@pytest.mark.parametrize(("text", "problem"), BAD, ids=[problem for _, problem in BAD])
def test_a_bad_file_is_refused_in_one_line(load, tmp_path, text, problem):
    with pytest.raises(FileError) as refusal:
        load(text)
    message = str(refusal.value)
    assert message.startswith(f"{tmp_path / 'robot.urdf'}: ")
    assert problem in message
    assert "\n" not in message


@pytest.mark.parametrize(
    ("module", "limit", "what"),
    [
        (elements, "MAX_BYTES", "bytes"),
        (elements, "MAX_ELEMENTS", "elements"),
        (tree, "MAX_JOINTS", "links"),
        (tree, "MAX_DEPTH", "levels of links"),
        (visuals, "MAX_VISUALS", "visuals"),
        (visuals, "MAX_TRIANGLES", "triangles"),
    ],
)
def test_a_file_over_a_limit_is_refused(load, monkeypatch, module, limit, what):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(FileError, match=f"{what} is over the limit of 2"):
        load(robot(hung("base", "a"), hung("a", "b"), base=3 * BALL))


def test_an_outside_doctype_is_not_read(load, tmp_path):
    written(tmp_path / "names.dtd", '<!ENTITY secret "leaked">')
    assert load('<!DOCTYPE robot SYSTEM "names.dtd">' + robot(hung("base", "a&secret;"))).skeleton.names[1] == "a"
