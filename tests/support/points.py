"""Joint positions as estimators give them, made from a clip on the mannequin. The orders are written out afresh."""

from functools import cache

import numpy as np

import supple
from supple.model.posing import carried_point
from support.outside import corpus

COCO = "nose left_eye right_eye left_ear right_ear left_shoulder right_shoulder left_elbow right_elbow left_wrist"
COCO = f"{COCO} right_wrist left_hip right_hip left_knee right_knee left_ankle right_ankle".split()
SMPL = """pelvis left_hip right_hip spine1 left_knee right_knee spine2 left_ankle right_ankle spine3 left_foot
    right_foot neck left_collar right_collar head left_shoulder right_shoulder left_elbow right_elbow left_wrist
    right_wrist left_hand right_hand""".split()  # noqa: SIM905
H36M_RAW = """pelvis right_hip right_knee right_ankle right_foot right_foot_index left_hip left_knee left_ankle
    left_foot left_foot_index pelvis spine2 neck chin crown neck left_shoulder left_elbow left_wrist left_wrist
    left_thumb left_hand left_hand neck right_shoulder right_elbow right_wrist right_wrist right_thumb right_hand
    right_hand""".split()  # noqa: SIM905
MEDIAPIPE = """nose left_eye_inner left_eye left_eye_outer right_eye_inner right_eye right_eye_outer left_ear right_ear
    mouth_left mouth_right left_shoulder right_shoulder left_elbow right_elbow left_wrist right_wrist left_pinky
    right_pinky left_index right_index left_thumb right_thumb left_hip right_hip left_knee right_knee left_ankle
    right_ankle left_heel right_heel left_foot_index right_foot_index""".split()  # noqa: SIM905
LAYOUTS = {
    "SMPL-22": SMPL[:22],
    "SMPL-24": SMPL,
    "COCO-17": COCO,
    "Human3.6M-17": [H36M_RAW[i] for i in (0, 1, 2, 3, 6, 7, 8, 12, 13, 14, 15, 17, 18, 19, 25, 26, 27)],
    "Human3.6M-32": H36M_RAW,
    "MediaPipe-33": MEDIAPIPE,
}

# The role that carries each point, and where the point is from that joint in the T-pose, for the left side.
_ON_A_SIDE = {
    "hip": ("UpperLeg",),
    "knee": ("LowerLeg",),
    "ankle": ("Foot",),
    "foot": ("Toes",),
    "collar": ("Shoulder",),
    "shoulder": ("UpperArm",),
    "elbow": ("LowerArm",),
    "wrist": ("Hand",),
    "hand": ("Hand", 0.085, 0, 0),
    "index": ("Hand", 0.095, 0, 0.03),
    "pinky": ("Hand", 0.09, 0, -0.03),
    "thumb": ("Hand", 0.05, -0.01, 0.045),
    "heel": ("Foot", 0, -0.06, -0.05),
    "foot_index": ("Foot", 0, -0.065, 0.17),
    "ear": ("head", 0.075, 0.05, 0),
    "eye": ("head", 0.032, 0.075, 0.085),
    "eye_inner": ("head", 0.018, 0.075, 0.087),
    "eye_outer": ("head", 0.045, 0.075, 0.08),
    "mouth": ("head", 0.025, 0, 0.09),
}
_IN_THE_MIDDLE = {
    "pelvis": ("hips",),
    "spine1": ("spine",),
    "spine2": ("chest",),
    "spine3": ("upperChest",),
    "neck": ("neck",),
    "head": ("head",),
    "nose": ("head", 0, 0.04, 0.11),
    "chin": ("head", 0, 0, 0.06),
    "crown": ("head", 0, 0.13, 0),
}


@cache
def performance(file="cmu_02_01_walk.bvh", fps=30):
    """(frame,) poses of the mannequin."""
    clip = supple.animate("mannequin", corpus(f"bvh/{file}")).clips[0]
    return clip.sample(np.arange(0, clip.duration, 1 / fps))


def observed(poses, names):
    """(frame, point, 3)."""
    skeleton, points = poses.skeleton, []
    for name in names:
        side = next((side for side in ("left", "right") if side in name), "")
        role, *offset = _ON_A_SIDE[name.replace(side, "").strip("_")] if side else _IN_THE_MIDDLE[name]
        joint = skeleton.index(role if role[0].islower() else side + role)
        place = skeleton.rest.positions()[joint] + np.multiply(offset or 0, (-1 if side == "right" else 1, 1, 1))
        points.append(carried_point(poses, skeleton.rest, joint, place))
    return np.stack(points, axis=1).astype(np.float64)


def spoiled(points, noise=0.01, missing=0.05, seed=0):
    random = np.random.default_rng(seed)
    points = points + random.normal(0, noise, points.shape)
    points[random.random(points.shape[:2]) < missing] = np.nan
    return points
