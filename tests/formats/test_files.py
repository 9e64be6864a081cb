import pytest

from supple import FileError
from supple.formats.files import replacing, write_atomically


def test_a_write_that_fails_leaves_the_older_file_and_no_draft(tmp_path):
    def fail_half_way():
        with replacing(tmp_path / "a.glb") as stream:
            stream.write(b"half")
            raise OSError(28, "No space left on device")

    (tmp_path / "a.glb").write_bytes(b"older")
    with pytest.raises(FileError, match="no space left"):
        fail_half_way()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"older"]


def test_files_that_belong_together_are_written_all_or_none(tmp_path):
    (tmp_path / "a.bin").mkdir()
    with pytest.raises(FileError, match="folder"):
        write_atomically({tmp_path / "a.gltf": b"{}", tmp_path / "a.bin": b"1"})
    assert [path.name for path in tmp_path.iterdir()] == ["a.bin"]
