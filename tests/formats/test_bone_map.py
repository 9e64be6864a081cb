import pytest

from supple import FileError
from supple.formats.bone_map import read_bone_map


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "map.json").write_bytes(text.encode(encoding))
    return read_bone_map(tmp_path / "map.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        '{"leftFoot": "Fuß, ]", "jaw": null}',
        '{\r\n\t"Left_Foot": "Fuß, ]",\r\n\t"jaw": null,\r\n}\r\n',
        '{"version": 1, "name": "hero", "humanoid": {"leftFoot": "Fuß, ]", "jaw": null}}',
    ],
)
def test_a_map_reads_however_it_was_saved(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding).humanoid == {"leftFoot": "Fuß, ]", "jaw": None}


def test_joints_with_no_role_are_paired(tmp_path):
    assert read(tmp_path, '{"humanoid": null, "pairs": {"tail": "Tail01"}}').pairs == {"tail": "Tail01"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"version": 2, "humanoid": {}}', "version 2"),
        ('{"leftFot": "a"}', "did you mean 'leftFoot'"),
        ('{"hips": "a", "hips": "b"}', "twice"),
        ('{"hips": 3}', "name in quotes"),
        ("[]", "JSON object"),
        ('{\n"hips" "a"}', "line 2"),
    ],
)
def test_a_bad_map_names_its_fault(tmp_path, text, cause):
    with pytest.raises(FileError, match=cause):
        read(tmp_path, text)
