import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from supple.model import roles
from supple.rig.mannequin import mannequin
from supple.rig.mannequin.loft import End, Loft
from supple.rig.mannequin.parts import capsule

FIGURE = mannequin()
SKELETON = FIGURE.skeleton
POINTS = np.concatenate([mesh.positions for mesh in FIGURE.meshes])
FIRSTS = np.cumsum([0, *(len(mesh.positions) for mesh in FIGURE.meshes)])
TRIANGLES = np.concatenate([mesh.triangles + first for mesh, first in zip(FIGURE.meshes, FIRSTS, strict=False)])
EDGES = np.stack([TRIANGLES, np.roll(TRIANGLES, -1, axis=1)], axis=-1).reshape(-1, 2)
PIECES, PIECE_OF = connected_components(coo_array((np.ones(len(EDGES)), EDGES.T), shape=(len(POINTS),) * 2))

# Turns in degrees about model axes, each made on both sides.
HARD_POSES = {
    "rest": [],
    "squat": [("UpperLeg", 0, -120), ("LowerLeg", 0, 140), ("Foot", 0, -30), ("Toes", 0, -55), ("spine", 0, 25)],
    "overhead": [("Shoulder", 2, 25), ("UpperArm", 2, 65), ("LowerArm", 0, -140), ("Hand", 1, 90), ("head", 0, -35)],
    "twist": [("spine", 1, 25), ("chest", 1, 25), ("upperChest", 1, 20), ("neck", 1, 35), ("head", 1, 40)],
}


def volume(points, triangles):
    return np.linalg.det(points[triangles].astype(float)).sum() / 6


def piece_volumes(points):
    return np.bincount(PIECE_OF[TRIANGLES[:, 0]], np.linalg.det(points[TRIANGLES].astype(float))) / 6


def posed(turns):
    pose = SKELETON.rest
    for part, axis, degrees in turns:
        for joint, mirror in [(part, 1)] if part in SKELETON.names else [(f"left{part}", 1), (f"right{part}", -1)]:
            pose = pose.turned(joint, np.eye(3)[axis] * (1, mirror, mirror), np.radians(degrees))
    return pose, np.concatenate([mesh.positions for mesh in FIGURE.deform(pose)])


def inside(points, probes):
    """Whether each probe is in some piece, by the solid angle that the surface fills around it."""
    a, b, c = np.moveaxis(points[TRIANGLES] - probes[:, None, None], 2, 0)
    a, b, c = (v / np.linalg.norm(v, axis=-1, keepdims=True) for v in (a, b, c))
    angles = 2 * np.arctan2(np.vecdot(a, np.cross(b, c)), 1 + np.vecdot(a, b) + np.vecdot(b, c) + np.vecdot(c, a))
    return angles.sum(1) > 2 * np.pi


def test_it_is_a_whole_humanoid_under_a_root():
    assert (FIGURE.name, len(FIGURE.clips)) == ("mannequin", 0)
    assert dict(SKELETON.humanoid) == {role: role for role in set(roles.ROLES) - {"jaw", "leftEye", "rightEye"}}
    assert [SKELETON.names[joint] for joint in SKELETON.ancestors("hips")] == ["root"]
    assert not SKELETON.offsets[0].any()
    assert (SKELETON.rotations == (0, 0, 0, 1)).all()


def test_it_has_an_adults_proportions():
    height = POINTS[:, 1].max()
    joints = dict(zip(SKELETON.names, SKELETON.rest.positions() / height, strict=True))
    assert height == pytest.approx(1.75, abs=0.005)
    assert np.ptp(POINTS[:, 0]) == pytest.approx(height, rel=0.05)
    # Drillis and Contini's shares of stature.
    for joint, share in {
        "leftUpperArm": 0.818,
        "leftUpperLeg": 0.530,
        "leftLowerLeg": 0.285,
        "leftFoot": 0.039,
    }.items():
        assert joints[joint][1] == pytest.approx(share, abs=0.01)
    assert joints["leftHand"][1:] == pytest.approx(joints["leftUpperArm"][1:])
    assert joints["leftToes"][2] > joints["leftFoot"][2]


def test_its_soles_are_flat_on_the_ground():
    sole = POINTS[(POINTS[:, 1] == 0) & (POINTS[:, 0] > 0)]
    assert POINTS[:, 1].min() == 0
    assert np.ptp(sole[:, 2]) > 0.2
    assert np.ptp(sole[:, 0]) > 0.04


def test_its_shape_normals_and_weights_are_symmetric():
    opposites = [SKELETON.index(roles.opposite(name)) for name in SKELETON.names]
    for mesh in FIGURE.meshes:
        weights = np.zeros((len(mesh.positions), len(SKELETON)))
        np.add.at(weights, (np.arange(len(weights))[:, None], mesh.skin.joints[mesh.skin.slots]), mesh.skin.weights)
        own = np.hstack([mesh.positions, mesh.normals, weights])
        mirrored = np.hstack([mesh.positions * (-1, 1, 1), mesh.normals * (-1, 1, 1), weights[:, opposites]])
        assert KDTree(own).query(mirrored)[0].max() < 1e-4


def test_it_is_light_enough_for_any_engine():
    assert len(POINTS) < 10_500
    assert all(mesh.skin.weights.shape[1] <= 4 for mesh in FIGURE.meshes)


def test_every_piece_is_closed_and_faces_outwards():
    edges = set(map(tuple, EDGES.tolist()))
    assert len(edges) == len(EDGES)
    assert edges == {(b, a) for a, b in edges}
    assert (piece_volumes(POINTS) > 0).all()
    normals = np.concatenate([mesh.normals for mesh in FIGURE.meshes])
    a, b, c = POINTS[TRIANGLES.T]
    assert np.linalg.norm(normals, axis=1) == pytest.approx(1, abs=1e-5)
    assert (np.vecdot(np.cross(b - a, c - a), normals[TRIANGLES].sum(1)) > 0).all()


def test_it_is_bound_in_its_rest_pose():
    assert np.abs(posed([])[1] - POINTS).max() < 1e-6


@pytest.mark.parametrize("name", HARD_POSES)
def test_joints_neither_collapse_nor_open(name):
    pose, points = posed(HARD_POSES[name])
    assert piece_volumes(points) == pytest.approx(piece_volumes(POINTS), rel=0.12)
    joints = pose.positions()
    ends = joints[2:]
    towards = joints[SKELETON.parents[2:]] - ends
    near = towards / np.linalg.norm(towards, axis=1, keepdims=True) * 0.015
    assert inside(points, np.concatenate([ends, ends + near])).all()
    assert not inside(points, joints[:1] + np.array((0, 0.3, 0))).any()


def test_a_capsule_has_the_volume_of_a_rod_and_a_ball():
    surface = capsule((1, 2, 3), (3, 5, 9), (2, 2), 96).surface()
    assert volume(*surface) == pytest.approx(np.pi * 4 * 7 + 4 / 3 * np.pi * 8, rel=0.005)


@pytest.mark.parametrize("axes", [np.eye(3), np.eye(3)[::-1]])
def test_a_slanted_cut_takes_from_one_side_what_it_gives_to_the_other(axes):
    sections = [(along, -2, 2, -1, 1, 2, 0) for along in (0, 5, 12)]
    loft = Loft(axes=axes, sections=sections, start=End([0], 0, 0), stop=End((12, 10, 8, 10), 0, 0), grid=(96, 5))
    points, triangles = loft.surface()
    assert (points @ axes[0]).max() == pytest.approx(12)
    assert volume(points, triangles) == pytest.approx(np.pi * 2 * 10, rel=0.005)
