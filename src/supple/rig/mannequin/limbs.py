"""The shape of the mannequin's left arm and leg, in millimetres: rigid shells that turn over balls.

Cuts go round an arm from the top by way of the front, and round a leg from the outside by way of the front.
"""

import numpy as np

from supple.model import roles
from supple.rig.mannequin.bones import HEEL_EDGE, JOINTS, TOE_EDGE
from supple.rig.mannequin.loft import End, Loft
from supple.rig.mannequin.parts import ACCENT, Part, Swelling, X, Y, Z, ball, capsule

# The tables measure across a limb from its own line.
ARM_LINE = (0, *JOINTS["leftUpperArm"][1:])
LEG_LINE = (JOINTS["leftUpperLeg"][0], 0, 0)

# fmt: off
UPPER_ARM = Loft(
    axes=(X, Y, Z),
    origin=ARM_LINE,
    sections=[
        # x   low high back front box  wedge
        (140, -34,  35, -35,  35, 2.0, 0),
        (160, -47,  49, -49,  49, 2.0, 0),
        (190, -50,  56, -56,  56, 2.0, 0),
        (230, -48,  56, -55,  55, 2.0, 0),  # deltoid
        (290, -43,  43, -48,  46, 2.0, 0),
        (350, -42,  40, -46,  50, 2.1, 0),  # biceps
        (415, -36,  35, -39,  39, 2.1, 0),
        (465, -33,  34, -35,  33, 2.0, 0),
    ],
    start=End((150, 168, 212, 168), 3),
    stop=End((455, 445, 455, 460), 3),
    grid=(20, 13),
)
FOREARM = Loft(
    axes=(X, Y, Z),
    origin=ARM_LINE,
    sections=[
        # x   low high back front box  wedge
        (470, -34,  34, -35,  34, 2.0, 0),
        (530, -39,  40, -42,  43, 2.0, 0),
        (590, -32,  32, -36,  36, 2.1, 0),
        (655, -22,  23, -28,  28, 2.2, 0),
        (705, -19,  20, -26,  26, 2.2, 0),
    ],
    start=End((475, 485, 475, 471), 3),
    stop=End([706], 3),
    grid=(16, 10),
)
PALM = Loft(
    axes=(X, Y, Z),
    origin=ARM_LINE,
    sections=[
        # x   low high back front box  wedge
        (724, -18,  18, -24,  24, 2.2, 0),
        (750, -20,  17, -34,  33, 2.5, 0),
        (780, -14,  15, -38,  39, 3.0, 0),
        (808, -10,  12, -37,  40, 3.4, 0),
    ],
    start=End([724], 3),
    stop=End((803, 802, 803, 793), 8),
    grid=(16, 6),
)
# The radius at each of a finger's three joints and at its tip, and how far the tip's centre is from the last joint.
FINGERS = {
    "Thumb":  ((17.0, 12.0, 10.5, 8.8), 18),
    "Index":  (( 9.8,  9.0,  8.2, 7.2), 15),
    "Middle": ((10.0,  9.2,  8.4, 7.4), 16),
    "Ring":   (( 9.5,  8.8,  8.0, 7.0), 15),
    "Little": (( 8.8,  7.9,  7.2, 6.4), 13),
}
THIGH = Loft(
    axes=(Y, X, Z),
    origin=LEG_LINE,
    sections=[
        # y    in  out back front box  wedge
        (500, -47,  47, -46,  50, 2.2, 0),
        (560, -55,  52, -50,  59, 2.2, 0),
        (650, -63,  68, -64,  77, 2.1, 0),
        (750, -76,  81, -80,  88, 2.1, 0),
        (830, -80,  86, -86,  86, 2.1, 0),
        (890, -74,  81, -79,  77, 2.1, 0),
        (930, -66,  74, -72,  71, 2.0, 0),
        (965, -54,  59, -57,  56, 2.0, 0),
    ],
    start=End((508, 504, 508, 526), 4),
    stop=End((944, 906, 838, 876), 4),
    grid=(24, 14),
)
THIGH_MUSCLES = [Swelling((50, 585, 35), (35, 50, 40), (-4, 0, 4))]  # the teardrop above the knee
SHIN = Loft(
    axes=(Y, X, Z),
    origin=LEG_LINE,
    sections=[
        # y    in  out back front box  wedge
        ( 90, -31,  31, -52,  13, 2.1, 0.00),
        (150, -27,  28, -50,  13, 2.1, 0.00),  # above the ankle
        (230, -36,  39, -62,  22, 2.1, 0.10),
        (310, -52,  52, -84,  32, 2.1, 0.15),
        (370, -55,  57, -87,  38, 2.1, 0.15),  # calf
        (440, -46,  49, -62,  45, 2.1, 0.05),
        (495, -46,  47, -46,  50, 2.1, 0.00),
    ],
    start=End((92, 102, 94, 98), 3),
    stop=End((482, 490, 482, 462), 4),
    grid=(20, 14),
)
# The outlines of the foot and the toes dip under the ground, which presses them flat.
FOOT = Loft(
    axes=(Z, X, Y),
    origin=LEG_LINE,
    sections=[
        # z    in  out  low high box  wedge
        (-62, -28,  28,  -6,  64, 2.6, 0.12),  # heel
        (-25, -36,  36,  -8,  78, 3.0, 0.10),
        ( 15, -35,  38,  -8,  88, 2.6, 0.20),  # instep
        ( 60, -40,  43,  -7,  64, 2.6, 0.22),
        (110, -46,  46,  -5,  42, 3.0, 0.12),  # ball
    ],
    start=End([HEEL_EDGE], 18, 3),
    stop=End([109], 3),
    grid=(20, 10),
)
TOE_CAP = Loft(
    axes=(Z, X, Y),
    origin=LEG_LINE,
    sections=[
        # z    in  out  low high box  wedge
        (118, -46,  46,  -5,  39, 3.0, 0.12),
        (142, -45,  41,  -4,  34, 2.9, 0.12),
        (164, -41,  31,  -1,  30, 2.6, 0.10),
    ],
    start=End([119], 3),
    stop=End([TOE_EDGE], 15, 3),
    grid=(20, 4),
)
TOE_HINGE = Loft(
    axes=(Z, X, Y),
    origin=LEG_LINE,
    sections=[
        # z    in  out  low high box  wedge
        (110, -44,  44,   1,  39, 3.0, 0.12),
        (118, -44,  44,   1,  37, 3.0, 0.12),
    ],
    start=End([110], 12, 1),
    stop=End([118], 12, 1),
    grid=(20, 2),
)
# fmt: on


def _finger(name: str) -> list[Part]:
    """Three rods whose round ends meet in the knuckles."""
    joints = [f"left{part}" for part in roles.FINGERS[name]]
    radii, last = FINGERS[name]
    points = np.array([JOINTS[joint] for joint in joints], float)
    onward = points[2] - points[1]
    ends = [*points.tolist(), (points[2] + onward * last / np.linalg.norm(onward)).tolist()]
    return [Part(capsule(ends[i], ends[i + 1], radii[i : i + 2], 8), joint) for i, joint in enumerate(joints)]


PARTS = (
    ball("leftUpperArm", 50, 20),
    Part(UPPER_ARM, "leftUpperArm"),
    ball("leftLowerArm", 33, 12),
    Part(FOREARM, "leftLowerArm"),
    ball("leftHand", 22, 12),
    Part(PALM, "leftHand"),
    *(part for name in FINGERS for part in _finger(name)),
    ball("leftUpperLeg", 69),
    Part(THIGH, "leftUpperLeg", swellings=THIGH_MUSCLES),
    ball("leftLowerLeg", 46),
    Part(SHIN, "leftLowerLeg"),
    ball("leftFoot", 31),
    Part(FOOT, "leftFoot"),
    Part(TOE_HINGE, "leftToes", ACCENT),
    Part(TOE_CAP, "leftToes"),
)
