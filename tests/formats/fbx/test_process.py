import codecs
import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import supple
from supple.formats.fbx import process
from support.fbx import Scene
from support.outside import corpus


@pytest.fixture
def file(tmp_path):
    scene = Scene()
    scene.mesh(scene.node("Fuß"), np.eye(3), [(0, 1, 2)])
    return scene.save(tmp_path / "foot.fbx")


def test_it_reads_from_threads_and_from_a_daemonic_worker(file):
    with ThreadPoolExecutor(2) as threads, multiprocessing.get_context("spawn").Pool(1) as pool:
        characters = [*threads.map(supple.load, [file] * 2), pool.apply(supple.load, [file])]
    assert [character.skeleton.names for character in characters] == [("Fuß",)] * 3


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(file):
    file.write_bytes(codecs.BOM_UTF8 + file.read_bytes().replace(b"\n", b"\r\n"))
    assert supple.load(file).meshes[0].positions.tolist() == np.eye(3).tolist()


@pytest.mark.parametrize(
    ("fault", "message"),
    [("os.abort()", "crashed"), ("while True: pass", "too long"), ("bytearray(2 * 1024**3)", "too much memory")],
)
def test_whatever_befalls_the_library_is_an_ordinary_error(file, tmp_path, monkeypatch, fault, message):
    (tmp_path / "ufbx").mkdir()
    (tmp_path / "ufbx/__init__.py").write_text(f"import os\n{fault}")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(process, "_SECONDS", 1)
    with pytest.raises(supple.FileError, match=f"foot.fbx: .*{message}"):
        supple.load(file)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n" * 9, "no FBX file"),
        (lambda data: data[: data.index(b"Objects")], "nothing in it|damaged"),
        (lambda data: data.replace(b"a: 1.0,", b"a: 1e999,"), "vertices of 'Fuß'"),
    ],
)
def test_a_bad_file_is_refused(file, change, message):
    file.write_bytes(change(file.read_bytes()))
    with pytest.raises(supple.FileError, match=message):
        supple.load(file)


def test_half_a_download_is_refused(file):
    file.write_bytes(corpus("fbx/cmu_91_48_daz.fbx").read_bytes()[:60_000])
    with pytest.raises(supple.FileError, match="copy or export it again"):
        supple.load(file)
