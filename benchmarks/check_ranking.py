"""Whether `check` ranks foot slide as the independent judge does, on its pairs made with and without foot lock.

uv run python benchmarks/check_ranking.py
"""

import importlib
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from timing import CORPUS, corpus

import supple
from supple.motion.quality import check


def pace(clip: supple.Clip) -> float:
    """What the judge divides slide by: the hips' speed, and no less than 1 m/s for a leg of 0.9 m."""
    leg = clip.skeleton.rest.positions(["leftUpperLeg", "leftLowerLeg", "leftFoot"])
    hips = clip.sample(np.arange(0, clip.duration, 1 / 30)).positions(["hips"])[:, 0, ::2]
    speeds = 30 * np.linalg.norm(np.diff(hips, axis=0), axis=1)
    return float(np.maximum(speeds, np.linalg.norm(np.diff(leg, axis=0), axis=1).sum() / 0.9).mean())


def slides(result: Path) -> Iterator[tuple[str, list[tuple[float, float]]]]:
    """For each pair, its name, and (our slide, the judge's) in its units, when locked and when not."""
    sys.path.append(str(CORPUS.parent / "judge"))
    judge, matrix = map(importlib.import_module, ("judge", "matrix"))
    motions = {path: supple.load(path).clips[0] for path in matrix.MOTIONS}
    for name in matrix.HUMAN + matrix.STYLISED:
        hero = supple.load(CORPUS / name).without_clips()
        for path, motion in motions.items():
            both = []
            for lock in (True, False):
                clip = supple.retarget(motion, hero, foot_lock=lock)
                supple.save(hero.with_clips(clip), result)
                both.append(
                    (100 * (check(clip, hero).slide or 0) / pace(clip), judge.score(path, result)["slide_cm_s"])
                )
            yield f"{hero.name} + {path.stem}", both


def main() -> None:
    corpus("../judge/judge.py")
    warnings.simplefilter("ignore", supple.SuppleWarning)
    with tempfile.TemporaryDirectory() as folder:
        pairs = dict(slides(Path(folder) / "result.glb"))
    figures = np.array(list(pairs.values()))  # (pair, locked or not, ours or the judge's)
    agree = np.equal(*(figures[:, 0] < figures[:, 1]).T)
    for name, (locked, free), agrees in zip(pairs, figures.round(2), agree, strict=True):
        if not agrees:
            print(f"{name}: locked {locked[0]}, not {free[0]}; the judge has {locked[1]} and {free[1]}")
    print(f"{agree.sum()} of {len(pairs)} pairs are ordered as the judge orders them")
    for what, rows in (("all", figures.reshape(-1, 2)), ("locked", figures[:, 0]), ("unlocked", figures[:, 1])):
        ours, theirs = np.median(rows, axis=0)
        print(f"{what:9} rank correlation {spearmanr(*rows.T).statistic:.2f}; median {ours:.2f}, judge {theirs:.2f}")


if __name__ == "__main__":
    main()
