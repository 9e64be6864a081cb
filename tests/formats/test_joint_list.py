import pytest

import supple

PLAIN = 'supple joints 1\nhips - 0 1 0\n"left leg" hips 0.5 0.75 -1\nfoot "left leg" 0.5 0 -1\n'


def read(tmp_path, data):
    (tmp_path / "a.joints").write_bytes(data if isinstance(data, bytes) else data.encode())
    return supple.load(tmp_path / "a.joints").skeleton


@pytest.mark.parametrize(
    "data",
    [
        PLAIN,
        PLAIN.replace("\n", "  # so\r\n\r\n").encode("utf-8-sig"),
        PLAIN.replace(".", ",").encode("utf-16"),
        'name,parent,x,y,z\nhips,,0,1,0\n"left leg",hips,.5,.75,-1\nfoot,"left leg",0.5,0,-1\n,,,,\n',
        "name;parent;x;y;z\nhips;;0;1;0\nleft leg;hips;0,5;0,75;-1\nfoot;left leg;0,5;0;-1",
        "hips\t\t0\t1\t0\nleft leg\thips\t0.5\t0.75\t-1\nfoot\tleft leg\t0.5\t0\t-1",
        "foot: 'left leg' (0.5, 0, \N{MINUS SIGN}1)\n// a leg\n'left leg': Hips (0.5, 0.75, -1)\nhips: none (0, 1, 0)",
    ],
)
def test_a_list_reads_alike_however_it_was_typed(tmp_path, data):
    skeleton = read(tmp_path, data)
    assert skeleton.names == ("hips", "left leg", "foot")
    assert skeleton.parents.tolist() == [-1, 0, 1]
    assert skeleton.rest.positions().tolist() == [[0, 1, 0], [0.5, 0.75, -1], [0.5, 0, -1]]


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("joints 1", "joints 2", "line 1: this list has version 2"),
        ("hips 0.5", "hip 0.5", "line 3: no parent named 'hip' .did you mean 'hips'"),
        ("0.75", "0.7s", "line 3: '0.7s' is not a finite number"),
        ("0.75 ", "", "line 3: expected a name, a parent"),
        ('foot "left leg"', "foot left leg", "line 4: .* in quotes"),
        ('foot "left leg"', "foot", "line 4: 'foot' needs a parent"),
        ("-1", "(1)", r"line 3: '\(1\)' is not a finite"),
        ("foot", "hips", "line 4: 'hips' is already on line 2"),
        ("hips -", "hips foot", "line 2: 'hips' hangs from itself"),
        (PLAIN, "# soon", "lists no joints"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, old, new, problem):
    with pytest.raises(supple.FileError, match=problem):
        read(tmp_path, PLAIN.replace(old, new))
