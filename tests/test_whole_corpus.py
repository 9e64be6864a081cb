"""Every model and motion in the corpus, whatever its format, loads and converts to a valid GLB."""

import warnings

import supple
from supple.formats import table
from support import node, outside


def test_every_model_and_motion_converts_to_a_glb_that_the_validator_passes(tmp_path):
    suffixes = table.READERS.keys() - set(table.POINTS)  # the corpus's tables describe it, and hold no points
    names = [name for name in outside.corpus_names(*(f"**/*{s}" for s in suffixes)) if not name.startswith("meshes/")]
    paths = [tmp_path / f"{i}.glb" for i in range(len(names))]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", supple.SuppleWarning)
        for name, path in zip(names, paths, strict=True):
            supple.save(supple.load(outside.corpus(name)), path)
    assert {name: errors for name, errors in zip(names, node.validate(paths), strict=True) if errors} == {}
