"""A game character: it idles, walks, runs and jumps, and punches with its upper body while its legs carry on.

    python examples/controller.py controller.mp4    # or .glb

Speed drives a blend, a state machine adds the jump, and a one-shot lays the punch over both; a foot lock keeps the
blends from sliding. In a game, `steer` would read the controller and `animator.step(dt)` would be called each frame;
here a script steers and the run is baked.
"""

import sys

import numpy as np

import supple
from supple import motion
from supple.graph import Animator, Blend1D, FootLock, OneShot, Play, StateMachine, Transition

X, Y = (1, 0, 0), (0, 1, 0)


def jump(run: supple.Clip) -> supple.Clip:
    """A leap: the run's flight from the left foot, drawn out and raised."""
    takeoff, landing, seconds = 0.16 * run.duration, 0.34 * run.duration, 0.6
    speed = run.sample(run.duration).positions(["root"])[0, 2] / run.duration

    def pose(time: float) -> supple.Pose:
        share = time / seconds
        flying = run.sample(takeoff + share * (landing - takeoff))
        return flying.with_joint("root", translation=(0, 9.81 / 2 * time * (seconds - time), speed * time))

    return supple.Clip.from_function(pose, seconds, name="jump")


def punch(idle: supple.Clip) -> supple.Clip:
    """Three keyed poses."""
    ready = idle.sample(0)
    guard = ready.turned("leftUpperArm", X, -0.5).turned("leftLowerArm", X, -1.7)
    wound = guard.turned("rightUpperArm", X, 0.5).turned("rightLowerArm", X, -2.1).turned("chest", Y, -0.4)
    struck = guard.turned("rightUpperArm", X, -1.45).turned("rightUpperArm", Y, -0.3).turned("chest", Y, 0.5)
    return supple.Clip.from_poses({0: guard, 0.2: wound, 0.35: struck, 0.5: struck, 0.8: guard}, name="punch")


def steer(animator: Animator) -> None:
    time = animator.time
    animator.params["speed"] = np.interp(time, [0.5, 1.5, 3, 4, 8, 9.5], [0, 1.4, 1.4, 4, 4, 0])
    for when, trigger in ((2.0, "attack"), (5.0, "jump"), (6.8, "attack")):
        if when <= time < when + 1 / 60:
            animator.trigger(trigger)


def main(output: str = "controller.glb") -> None:
    hero, idle, run = supple.load("mannequin"), motion.idle(), motion.run()
    body = StateMachine(
        {"move": Blend1D("speed", {0: idle, 1.4: motion.walk(), 4: run}), "jump": Play(jump(run), mode="once")},
        [
            Transition("move", "jump", trigger="jump", when="speed > 2", duration=0.15),
            Transition("jump", "move", exit_time=0.85, duration=0.15),
        ],
    )
    graph = OneShot(body, punch(idle), "attack", mask="upper_body")
    hero = hero.with_clips(Animator(hero, graph, modifiers=[FootLock()]).bake(10, each_step=steer))
    (supple.save if output.endswith(".glb") else supple.render.render)(hero, output)


if __name__ == "__main__":
    main(*sys.argv[1:])
