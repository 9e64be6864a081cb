"""Facts about pictures, against a pinhole camera worked out here and skinning done on the processor."""

import io
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

import supple
from supple import Character, Material, Mesh, Skeleton
from supple.model import Morphs, Placement, Skin
from supple.render import Camera, Figure, Renderer
from supple.render.things import Lines

SIDE, FOV = 160, 0.5
RED, GREEN, BLUE = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1)
ONE_JOINT = Skeleton(["root"], [-1], [(0, 0, 0)])
FRONT = Camera((0, 1, 5), (0, 1, 0), fov=FOV)


def pinhole(points):
    """Pixels of `points` as FRONT sees them."""
    x, y, z = np.moveaxis(np.asarray(points, float), -1, 0)
    focal = SIDE / 2 / np.tan(FOV / 2) / (5 - z)
    return np.stack([SIDE / 2 + x * focal, SIDE / 2 - (y - 1) * focal], axis=-1)


def at(picture, point):
    x, y = pinhole(point).astype(int)
    return picture[y, x].astype(int)


def square(z=0.0, half=0.5, **material):
    corners = [(-half, 1 - half, z), (half, 1 - half, z), (half, 1 + half, z), (-half, 1 + half, z)]
    uvs = [(0, 1), (1, 1), (1, 0), (0, 0)]
    return Mesh(corners, [(0, 1, 2), (0, 2, 3)], uvs=uvs, material=Material(**material))


def figure(*meshes, pose=None):
    return Figure(Character(ONE_JOINT, meshes), pose)


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


def overlap(picture, character, pose):
    """Of the picture's silhouette with that of the deformed triangles, as Pillow fills them."""
    mask = Image.new("L", (8 * SIDE, 8 * SIDE))
    pen = ImageDraw.Draw(mask)
    for part in character.deform(pose):
        for corners in 8 * pinhole(part.positions)[part.mesh.triangles]:
            pen.polygon(corners.ravel().tolist(), 255)
    expected, drawn = np.asarray(mask.reduce(8)), picture[..., 3]
    return np.minimum(expected, drawn).sum() / np.maximum(expected, drawn).sum()


def test_the_silhouette_is_where_the_joints_and_the_skin_project(cutout, walker):
    pose = walker.clips[0].sample(0.4)
    picture = cutout.draw([Figure(walker, pose)], FRONT)
    joints = pose.positions(list(walker.skeleton.humanoid.values()))
    assert all(at(picture, joint)[3] > 0 for joint in joints)
    assert overlap(picture, walker, pose) > 0.93
    assert overlap(picture, walker, walker.skeleton.rest) < 0.7
    np.testing.assert_allclose(FRONT.project(joints, (SIDE, SIDE)), pinhole(joints), atol=1e-6)


def test_a_character_with_no_mesh_is_solid_bones(cutout, walker):
    pose = walker.clips[0].sample(0.4)
    picture = cutout.draw([Figure(Character(walker.skeleton), pose)], FRONT)
    left, right = (pose.positions([f"{side}UpperLeg", f"{side}LowerLeg"]).mean(0) for side in ("left", "right"))
    assert at(picture, left)[3] == at(picture, right)[3] == 255
    assert (at(picture, left)[:3].argmax(), at(picture, right)[:3].argmax()) == (0, 2)
    assert not picture[:, : SIDE // 4, 3].any()


def test_many_joints_weights_and_morphs_move_vertices_as_on_the_processor(cutout):
    random, count = np.random.default_rng(1), 1500
    rig = Skeleton([f"j{i}" for i in range(count)], [-1] * count, np.zeros((count, 3)), morph_names=["a", "b", "c"])
    skin = Skin(
        np.arange(count), np.tile(np.eye(4), (count, 1, 1)), random.integers(count, size=(4, 7)), np.ones((4, 7))
    )
    morphs = Morphs([2, 0], random.normal(0, 0.2, (2, 4, 3)))
    character = Character(rig, [replace(square(double_sided=True), skin=skin, morphs=morphs)])
    pose = supple.Pose(rig, translations=random.normal(0, 0.4, (count, 3)), weights=[1.0, 5.0, -0.7])
    picture = cutout.draw([Figure(character, pose)], FRONT)
    assert overlap(picture, character, pose) > 0.98
    assert overlap(picture, character, supple.Pose(rig, pose.translations)) < 0.9


@pytest.mark.parametrize("order", [1, -1])
def test_the_nearer_object_hides_the_farther(cutout, order):
    picture = cutout.draw([figure(square(0.1, 0.3, color=RED)), figure(square(0, 0.6, color=BLUE))][::order], FRONT)
    assert at(picture, (0, 1, 0))[:3].argmax() == 0
    assert at(picture, (-0.5, 1, 0))[:3].argmax() == 2


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("one_mesh", [False, True])
def test_blended_surfaces_mix_from_far_to_near(cutout, order, one_mesh):
    layers = [(0.2, (1, 0, 0, 0.45)), (0.0, (0, 0, 1, 0.45))][::order]
    meshes = [replace(square(z, alpha_mode="blend"), colors=[color] * 4) for z, color in layers]
    if one_mesh:
        both = {name: np.concatenate([getattr(mesh, name) for mesh in meshes]) for name in ("positions", "colors")}
        meshes = [replace(meshes[0], uvs=None, triangles=[(0, 1, 2), (0, 2, 3), (4, 5, 6), (4, 6, 7)], **both)]
    red, _, blue, alpha = at(cutout.draw([figure(*meshes)], FRONT), (0.1, 1, 0))
    assert alpha == pytest.approx(255 * (1 - 0.55**2), abs=2)
    assert red > 1.3 * blue


def test_a_texture_lies_the_right_way_up_and_its_mask_cuts_out(cutout):
    texture = png(np.kron([[RED, GREEN], [BLUE, (1, 1, 1, 0)]], np.full((8, 8, 1), 255)))
    picture = cutout.draw([figure(square(texture=texture, alpha_mode="mask"))], FRONT)
    places = (-0.25, 1.25, 0), (0.25, 1.25, 0), (-0.25, 0.75, 0)
    assert [at(picture, place)[:3].argmax() for place in places] == [0, 1, 2]
    assert at(picture, (0.25, 0.75, 0))[3] == 0
    assert at(cutout.draw([figure(square(texture=texture))], FRONT), (0.25, 0.75, 0))[3] == 255


def test_an_unlit_transformed_texture_keeps_its_srgb_values(cutout, tmp_path):
    texture = png([[(200, 100, 30), (10, 60, 128)]])
    supple.save(Character(ONE_JOINT, [square(texture=texture)]), path := tmp_path / "flat.gltf")
    document = json.loads(path.read_text())
    material = document["materials"][0]
    material["extensions"] = {"KHR_materials_unlit": {}}
    shifted = {"KHR_texture_transform": {"offset": [0.5, 0]}}
    material["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = shifted
    document["samplers"], document["textures"][0]["sampler"] = [{"magFilter": 9728}], 0
    path.write_text(json.dumps(document))
    picture = cutout.draw([Figure(supple.load(path))], FRONT)
    np.testing.assert_allclose(at(picture, (0.1, 1, 0)), (200, 100, 30, 255), atol=1)
    np.testing.assert_allclose(at(picture, (-0.1, 1, 0)), (10, 60, 128, 255), atol=1)


def test_a_damaged_texture_is_left_out_with_a_warning(cutout):
    with pytest.warns(supple.SuppleWarning, match="'skin' is drawn without its texture"):
        picture = cutout.draw([figure(square(name="skin", color=GREEN, texture=b"\x89PNG nonsense"))], FRONT)
    assert at(picture, (0, 1, 0))[:3].argmax() == 1


def test_backs_show_only_if_double_sided_and_a_mirrored_node_keeps_its_front(cutout):
    def middle(pose, **material):
        return at(cutout.draw([figure(square(**material), pose=pose)], FRONT), (0, 1, 0))

    rest = ONE_JOINT.rest
    turned, mirrored = rest.turned(0, (0, 1, 0), np.pi), rest.with_joint(0, scale=(-1, 1, 1))
    assert middle(turned)[3] == 0
    np.testing.assert_allclose(middle(turned, double_sided=True), middle(rest), atol=2)
    np.testing.assert_allclose(middle(mirrored), middle(rest), atol=2)


def test_edges_are_smoothed(cutout):
    tilted = ONE_JOINT.rest.turned(0, (0, 0, 1), 0.2)
    assert len(np.unique(cutout.draw([figure(square(), pose=tilted)], FRONT)[..., 3])) == 5


def test_the_shadow_starts_under_the_feet_and_falls_away_from_the_light(studio, cutout, walker):
    above = Camera((0, 30, 0), (0, 0, 0), fov=0.15, orthographic=True)
    standing = [Figure(walker)]
    darkening = studio.draw([], above)[..., 1].astype(int) - studio.draw(standing, above)[..., 1]
    body = cutout.draw(standing, above)[..., 3] > 0
    rows, columns = np.nonzero((darkening > 10) & ~body)
    from_feet = np.hypot(rows - SIDE / 2, columns - SIDE / 2) * above.span / SIDE
    assert from_feet.min() < 0.25 < 1 < from_feet.max() < 2
    assert rows.mean() < SIDE / 2 < columns.mean()


def test_a_shadow_is_softer_the_further_it_falls(studio):
    above = Camera((0, 30, 0), (0, 0, 0), fov=0.1, orthographic=True)
    flat = ONE_JOINT.rest.turned(0, (1, 0, 0), -np.pi / 2)

    def steepest(height):
        raised = flat.with_joint(0, translation=(-0.6, height, 1.6))
        picture = studio.draw([figure(square(half=0.3, color=RED), pose=raised)], above, grid=1000)
        slopes = np.abs(np.diff(picture[..., 2].astype(int), axis=1))
        is_red = ndimage.binary_dilation(picture[..., 0] > picture[..., 2], iterations=3)
        return np.sort(slopes[~is_red[:, 1:]])[-10]

    assert steepest(0.3) > 1.5 * steepest(1.6) > 0


def test_the_ground_hides_what_is_under_it_and_its_grid_stays_in_the_world(studio):
    def picture(x, things=(), **options):
        return studio.draw(things, Camera((x, 2, 5), (x, 0.5, 0)), **options).astype(int)

    assert np.abs(picture(0, grid=0.5) - picture(1000.5, grid=0.5)).max() <= 1
    assert np.abs(picture(0, grid=0.5) - picture(0.2, grid=0.5)).max() > 20
    buried = [figure(square(), pose=ONE_JOINT.rest.with_joint(0, translation=(0, -1.6, 0)))]
    assert np.array_equal(picture(0, buried), picture(0))
    assert not np.array_equal(picture(0, buried, ground=None), picture(0, ground=None))


@pytest.mark.parametrize(("scale", "away"), [(0.005, 0), (100, 0), (1, 100_000)])
def test_size_and_distance_from_the_origin_change_nothing(studio, walker, scale, away):
    def picture(scale, away):
        matrices = np.diag([scale, scale, scale, 1]) @ walker.skeleton.rest.matrices()
        camera = Camera((away + 2 * scale, 2 * scale, 4 * scale), (away, scale, 0))
        return studio.draw([Figure(walker, None, Placement((away, 0, 0)), matrices=matrices)], camera, grid=scale / 2)

    assert np.abs(picture(scale, away).astype(int) - picture(1, 0)).mean() < 0.05


def test_a_crowd_is_its_members_drawn_one_by_one(studio, walker):
    poses = walker.clips[0].sample([0.0, 0.3, 0.6])
    places = Placement([(-0.8, 0, 0), (0, 0, -1), (0.3, 0, -1)], [0.0, 2.0, 1.0])
    together = studio.draw([Figure(walker, None, places, matrices=poses.matrices())], FRONT)
    apart = studio.draw([Figure(walker, poses[i], places[i]) for i in range(3)], FRONT)
    assert np.abs(together.astype(int) - apart).mean() < 0.01
    assert np.array_equal(studio.draw([Figure(walker, poses[:0])], FRONT), studio.draw([], FRONT))


def test_a_camera_among_things_sees_those_before_it(cutout):
    picture = cutout.draw([figure(square(9, color=RED), square(-3, color=BLUE))], FRONT)
    assert at(picture, (0, 1, 0))[:3].argmax() == 2


def test_lines_lie_over_everything(cutout):
    line = Lines(np.array([(-0.4, 1.2, -2.0)]), np.array([(0.4, 1.2, -2.0)]), GREEN, 4)
    picture = cutout.draw([line, figure(square(color=RED))], FRONT)
    assert at(picture, (0, 1.2, -2)).tolist() == [0, 255, 0, 255]
    assert at(picture, (0, 1.0, -2))[:3].argmax() == 0


def test_wrong_arguments_are_refused(studio, walker):
    for wrong, message in [
        (lambda: Renderer((5000, 10)), "limits of 1 to 4096"),
        (lambda: Camera((0, 0, 0), (0, 0, 0)), "must be apart"),
        (lambda: Camera((0, 0, 1), (0, 0, 0), fov=45), "radians"),
        (lambda: Figure(walker, ONE_JOINT.rest), "retarget"),
        (lambda: Figure(walker, walker.clips[0].sample([0, 1]), Placement(np.zeros((3, 3)))), "leading shape"),
        (lambda: Figure(walker, matrices=np.zeros((2, 4, 4))), "matrices must have shape"),
        (lambda: studio.draw([walker], FRONT), "expected a Figure"),
    ]:
        with pytest.raises(supple.InvalidValueError, match=message):
            wrong()


def test_closing_one_renderer_leaves_another_working(studio, walker):
    before = studio.draw([Figure(walker)], FRONT)
    with Renderer((8, 8)) as other:
        other.draw([Figure(walker)], FRONT)
    with pytest.raises(supple.SuppleError, match="closed"):
        other.draw([], FRONT)
    del other
    assert np.array_equal(studio.draw([Figure(walker)], FRONT), before)
