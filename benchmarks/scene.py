"""A scene of 50,000 characters with nine tenths out of view, beside the same scene all in view at full detail.

A frame is `World.advance` and `World.shown`, in CPU time over all threads. Nothing is drawn. Those out of view sleep
and catch up later, so their worlds first run until that is in its steady state, and times are means, not minima.

uv run python benchmarks/scene.py
"""

import math
import statistics
import time

from timing import machine

import supple
from supple.graph import Blend1D, FootLock
from supple.scene import Camera, Crowd, Detail, Scene, World

COUNT, STEP, ROUNDS = 50_000, 1 / 60, 30
WARM_UP = 2.5  # seconds, which is more than the longest sleep
SIDE = 335.0  # metres of the square that they stand in

HERO = supple.animate("mannequin", "walk", "run")
MOVE = Blend1D("speed", {0.0: "walk", 1.0: "run"})
ALL = Camera(eye=(0, 800, 1), target=(0, 0, 0))
A_TENTH = Camera(eye=(0, 3, 0), target=(0, 1, -50), fov=math.radians(19.6))
VIEWS = {
    "all in view, full detail": (ALL, False),
    "a tenth in view, full detail": (A_TENTH, Detail(slow=0, billboard=0)),
    "a tenth in view, usual levels": (A_TENTH, True),
}
# A display's frames fall between steps, which are then blended. Those of a video at 60 a second fall on them.
CASES = {
    "frames between steps": (STEP / 2, []),
    "frames on steps": (0.0, []),
    "frames on steps, feet locked": (0.0, [FootLock()]),
}


def world_of(camera: Camera, detail: Detail | bool, offset: float, modifiers: list[FootLock]) -> World:
    crowd = Crowd(
        file=HERO,
        graph=MOVE,
        params={"speed": 0.4},
        modifiers=modifiers,
        count=COUNT,
        layout="random",
        area=(SIDE, SIDE),
        detail=detail,
    )
    world = World(Scene([crowd, camera]))
    world.run_to(WARM_UP if detail else STEP)
    world.advance(offset)
    for _ in range(3):  # until the buffers are made
        frame_seconds(world)
    return world


def frame_seconds(world: World) -> float:
    start = time.process_time()
    world.advance(STEP)
    world.shown()
    return time.process_time() - start


def main() -> None:
    print(machine())
    for title, case in CASES.items():
        worlds = {name: world_of(*view, *case) for name, view in VIEWS.items()}
        rounds = [[frame_seconds(world) for world in worlds.values()] for _ in range(ROUNDS)]
        means = [statistics.fmean(times) for times in zip(*rounds, strict=True)]
        print(f"{title:34}{'shown':>8}{'ms':>8}{'share':>8}  (target 0.25)")
        for (name, world), seconds in zip(worlds.items(), means, strict=True):
            shown = sum(len(getattr(thing, "ids", ())) for thing in world.shown())
            print(f"  {name:32}{shown:8,}{1e3 * seconds:8.1f}{seconds / means[0]:8.2f}")


if __name__ == "__main__":
    main()
