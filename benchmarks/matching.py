"""The time of one motion matching query over 100,000 frames, on one core, beside brute force."""

from dataclasses import replace

import numpy as np
from timing import corpus, machine, medians

import supple
from supple import motion
from supple.graph import Animator, FootLock, MotionDatabase, MotionMatching
from supple.graph.matching.features import PLACES
from supple.rig import mannequin

FRAMES, QUERIES, CROWD = 100_000, 2000, 1000


def varied(clips: list[supple.Clip], rng: np.random.Generator) -> list[supple.Clip]:
    """Enough of them for `FRAMES`, when mirrored: each at another tempo, with its movements larger or smaller."""
    out, frames = [], 0.0
    while frames < FRAMES:
        clip = motion.exaggerate(clips[len(out) % len(clips)], rng.uniform(0.85, 1.15))
        out.append(replace(motion.retime(clip, rng.uniform(0.75, 1.3)), name=str(len(out))))
        frames += 2 * (60 * (out[-1].duration - 0.35) - 1)
    return out


def main() -> None:
    """Print the figures."""
    hero, rng = mannequin(), np.random.default_rng(0)
    clips = [supple.retarget(supple.load(path).clips[0], hero) for path in corpus("asf/16/*.amc")]
    database, unseen = MotionDatabase(varied(clips, rng)), rng.normal(0, 0.1, (QUERIES, 28)).astype(np.float32)
    features = database.features
    going_on = features[rng.integers(len(features), size=QUERIES)] + unseen
    changing = going_on.copy()  # the pose of one frame with the trajectory of any other, as when the stick is flicked
    changing[:, PLACES:] = features[rng.integers(len(features), size=QUERIES), PLACES:] + unseen[:, PLACES:]
    squares = np.square(features).sum(1)

    animator = Animator(hero, MotionMatching(database), count=CROWD, threads=1)
    locked = Animator(hero, MotionMatching(database), count=CROWD, threads=1, modifiers=[FootLock()])

    def second(animator: Animator) -> None:
        headings, speeds = rng.uniform(-np.pi, np.pi, CROWD), rng.uniform(0, 4, CROWD)
        animator.params["velocity_x"], animator.params["velocity_z"] = speeds * (np.sin(headings), np.cos(headings))
        for _ in range(60):
            animator.step(1 / 60)

    jobs = {
        "a query near the data": (QUERIES, lambda: database.search(going_on)),
        "a query with an unrelated trajectory": (QUERIES, lambda: database.search(changing)),
        "a query by brute force, with BLAS": (
            50,
            lambda: [(squares - 2 * (features @ q)).argmin() for q in changing[:50]],
        ),
        "a character's step, steered anew each second": (60 * CROWD, lambda: second(animator)),
        "the same with FootLock": (60 * CROWD, lambda: second(locked)),
    }
    print(f"{machine()}; {database}")
    for name, seconds in medians({name: job for name, (_, job) in jobs.items()}, 5).items():
        print(f"{name:48}{seconds / jobs[name][0] * 1e6:8.1f} microseconds")


if __name__ == "__main__":
    main()
