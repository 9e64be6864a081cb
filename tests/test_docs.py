"""The Python samples in the docs run, a page at a time, with corpus files standing in for the reader's own."""

import os
import re
import shutil

import pytest

from support.outside import ROOT, corpus

STAND_INS = {"hero.glb": "characters/m2m_male.glb", "walk.bvh": "bvh/cmu_02_01_walk.bvh", "sarge": "md3/human_bsuit"}
STAND_INS["statue.obj"] = "meshes/smpl_man.obj"
PAGES = {
    page.name: samples
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if (samples := "\n".join(re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text())))
}


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_samples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, source in STAND_INS.items():
        if name in PAGES[page]:
            (os.symlink if corpus(source).is_dir() else shutil.copyfile)(corpus(source), name)
    exec(compile(PAGES[page], page, "exec"), {})
