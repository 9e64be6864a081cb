"""Ten thousand characters, each at its own speed and phase, stepped together.

    python examples/crowd.py crowd.png    # the picture is optional, and needs the render extra

Each step gives every joint's matrix and every character's place in the world, ready for instanced drawing.
"""

import sys
import time

import numpy as np
from PIL import Image

import supple
from supple import motion
from supple.graph import Animator, Blend1D

COUNT, STEPS = 10_000, 60


def main(picture: str | None = None) -> None:
    hero, rng = supple.load("mannequin"), np.random.default_rng(0)
    move = Blend1D("speed", {0: motion.idle(), 1.4: motion.walk(), 4: motion.run()})
    crowd = Animator(hero, move, count=COUNT)
    crowd.params["speed"][:] = rng.uniform(0, 4, COUNT)
    crowd.seek(rng.uniform(0, 8, COUNT))
    crowd.place(rng.uniform(-80, 80, (COUNT, 3)) * (1, 0, 1), rng.normal(0, 0.5, COUNT))

    frame, footfalls = crowd.step(0), 0
    start = time.perf_counter()
    for _ in range(STEPS):
        frame = crowd.step(1 / 60)
        footfalls += len(frame.events)
    print(f"{1000 * (time.perf_counter() - start) / STEPS:.1f} ms a step, and {footfalls:,} footfalls in a second")

    if picture:
        from supple.render import Camera, Figure, Renderer

        near = np.abs(frame.placement.translation).max(1) < 14
        figure = Figure(hero, matrices=frame.matrices[near], placement=frame.placement[near])
        with Renderer((1280, 720)) as renderer:
            Image.fromarray(renderer.draw([figure], Camera((9, 5, 16), (0, 0.5, 3)))).save(picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
