"""ikpy and mink, each given a robot's goals in Supple's model space, and giving its joint values from mid-range."""

from pathlib import Path
from xml.etree import ElementTree

import ikpy.chain
import mink
import mujoco
import numpy as np

from supple import ik
from supple.maths import transform

TO_FILE = np.array([[0, 0, 1, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1.0]])
STEPS = 100


class Peer:
    def __init__(self, arm: ik.Chain) -> None:
        self.names, self.middle = list(arm.ranges), np.mean(list(arm.ranges.values()), axis=1)
        self.links = [arm.skeleton.names[joint] for joint in arm.joints]

    def __call__(self, positions: np.ndarray, rotations: np.ndarray) -> dict[str, np.ndarray]:
        goals = TO_FILE @ transform.compose(
            positions, rotations / np.linalg.norm(rotations, axis=1)[:, None], np.ones(3)
        )
        return dict(zip(self.names, np.array([self.solve(goal) for goal in goals]).T, strict=True))

    def solve(self, goal: np.ndarray) -> np.ndarray:
        raise NotImplementedError


class Ikpy(Peer):
    def __init__(self, path: Path, arm: ik.Chain) -> None:
        super().__init__(arm)
        joints = ElementTree.parse(path).getroot().findall("joint")
        into = {joint.find("child").get("link"): joint.get("name") for joint in joints}
        route = [self.links[0], *(name for link in self.links[1:] for name in (into[link], link))]
        links = ikpy.chain.Chain.from_urdf_file(path, base_elements=route).links[: len(self.links)]
        self.active = np.array([link.name in self.names for link in links])
        self.chain, self.start = ikpy.chain.Chain(links, self.active), np.zeros(len(links))
        self.start[self.active] = self.middle

    def solve(self, goal: np.ndarray) -> np.ndarray:
        return self.chain.inverse_kinematics_frame(goal, self.start, orientation_mode="all")[self.active]


class Mink(Peer):
    def __init__(self, path: Path, arm: ik.Chain) -> None:
        super().__init__(arm)
        robot = ElementTree.parse(path).getroot()
        for link in robot.findall("link"):
            for shape in link.findall("visual") + link.findall("collision"):
                link.remove(shape)
        robot.append(ElementTree.fromstring('<mujoco><compiler fusestatic="false"/></mujoco>'))
        model = mujoco.MjModel.from_xml_string(ElementTree.tostring(robot, "unicode"))
        self.slots, self.start = [model.joint(name).qposadr[0] for name in self.names], np.zeros(model.nq)
        self.start[self.slots] = self.middle
        self.robot, self.limits = mink.Configuration(model, self.start), [mink.ConfigurationLimit(model)]
        self.task = mink.FrameTask(self.links[-1], "body", position_cost=1.0, orientation_cost=0.3, lm_damping=0.1)

    def solve(self, goal: np.ndarray) -> np.ndarray:
        self.robot.update(self.start)
        self.task.set_target(mink.SE3.from_matrix(goal))
        for _ in range(STEPS):
            velocity = mink.solve_ik(self.robot, [self.task], 1.0, "daqp", 1e-9, limits=self.limits)
            self.robot.integrate_inplace(velocity, 1.0)
            if np.linalg.norm(self.task.compute_error(self.robot)) < 5e-6:
                break
        return self.robot.q[self.slots]
