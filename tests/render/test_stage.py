"""Scenes as pictures and as videos."""

import gc
import tracemalloc

import numpy as np
import pytest
from PIL import Image

import supple
from supple import render as rendering
from supple.model import Billboard, Placement
from supple.render import Figure, Renderer, Sprite, Stage, render
from supple.scene import Actor, Camera, Crowd, Keys, Light, Prop, Scene, Sound, Terrain, World

pytestmark = pytest.mark.usefixtures("opengl")

SMALL = (96, 64)
ABOVE = {"eye": (0, 8, 4), "target": (0, 0, 0), "fov": 0.7}
BALL = Prop(shape="sphere", color="red", position=Keys([(0, (-2, 1, 0)), (1, (2, 1, 0))], ease="linear"))
SCENE = "version = 1\nduration = 1\n[[prop]]\nposition = [0, 0.5, 0]\n"


def at(renderer, parts, *points):
    """The colours at which world points are seen from above."""
    picture = Stage(renderer).draw(World(Scene([Camera(**ABOVE), *parts])))
    x, y = rendering.Camera(**ABOVE).project(points, renderer.size).astype(int).T
    return picture[y, x, :3].astype(int)


def reds(picture):
    """The columns of the red pixels."""
    return np.nonzero(picture[..., 0].astype(int) > picture[..., 2] + 40.0)[1]


@pytest.mark.parametrize(
    "under", [[], [Terrain(size=(9, 0.1, 9), position=(0, -0.1, 0))], [Terrain(size=(4000, 1e-6, 4000))]]
)
@pytest.mark.parametrize("direction", [(1, 1, 0), (-1, 0.7, 0.3), (0, 1, 0)])
def test_a_shadow_falls_where_the_light_puts_it_and_is_sharp_in_a_large_world(studio, under, direction):
    ball, far = Prop(shape="sphere", size=(0.6,) * 3, position=(0, 1.5, 0)), Prop(position=(3000, 0, -3000))
    middle = np.subtract((0, 1.5, 0), np.multiply(direction, 1.5 / direction[1]))
    points, parts = middle + np.array([(0, 0, 0), (0, 0, 0.7), (0.7, 0, 0)]), [*under, far, Light(direction=direction)]
    ratios = at(studio, [*parts, ball], *points).sum(1) / at(studio, parts, *points).sum(1)
    assert ratios[0] < 0.8
    assert ratios[1:].tolist() == [1, 1]


@pytest.mark.parametrize("direction", [(1, 0.2, 0), (0, 1, 0), (0.3, 0.5, -1)])
@pytest.mark.parametrize("kind", ["flat", "slope"])
def test_terrain_shows_neither_the_grid_nor_its_own_shadow(studio, kind, direction):
    terrain = Terrain(kind=kind, size=(20, 6 if kind == "slope" else 1e-6, 20), color="green")
    picture = Stage(studio).draw(World(Scene([Camera(**ABOVE), terrain, Light(direction=direction)]))).astype(int)
    assert (picture[..., 1] > picture[..., 2] + 30).all()
    assert np.abs(np.diff(picture, axis=1)).max() <= 2


def test_what_is_out_of_view_casts_its_shadow_into_it(studio):
    parts, above = [Light(direction=(1, 1, 0))], Prop(position=(30, 30, 0))
    assert at(studio, [*parts, above], (0.3, 0, 0.3)).sum() < 0.8 * at(studio, parts, (0.3, 0, 0.3)).sum()


def test_terrain_below_the_ground_is_seen(studio):
    ((_, green, blue),) = at(studio, [Terrain(position=(0, -1, 0), color="green")], (0, -0.5, 0))
    assert green > blue + 30


def test_lights_have_their_sides_colours_and_strengths(studio):
    ball, sides = Prop(shape="sphere", size=(4, 4, 4), color="darkgrey"), [(1.6, 1.1, 0.5), (-1.6, 1.1, 0.5)]
    red, blue = Light(direction=(1, 0, 0), color="red", ambient=0), Light(direction=(-1, 0, 0), color="blue")
    right, left = at(studio, [ball, red, blue], *sides)
    assert right[0] > 100 > 10 > right[1:].max()
    assert left[2] > 100 > 10 > left[:2].max()
    dim, usual = (at(studio, [ball, Light(strength=x, ambient=x)], (0, 2, 0), (2.5, 0, 1.5)) for x in (0.25, 1))
    np.testing.assert_allclose(dim / usual, 0.25 ** (1 / 2.2), atol=0.06)


def test_the_sky_has_its_colour_even_in_a_light_from_below(studio):
    parts = [Camera(eye=(0, 1, 5), target=(0, 1, 0)), Light(direction=(0, -1, 0), sky="#336699")]
    assert Stage(studio).draw(World(Scene(parts)))[0, 0].tolist() == [0x33, 0x66, 0x99, 255]


def test_each_instance_covers_its_opacitys_share(cutout, walker):
    camera, places = rendering.Camera((0, 1, 6), (0, 1, 0)), Placement([(-0.7, 0, -0.1), (0.7, 0, 0.1)])
    solid, faded = (
        cutout.draw([Figure(walker, placement=places, opacity=opacity)], camera)[..., 3].reshape(160, 2, 80).sum((0, 2))
        for opacity in (None, [0.25, 0.7])
    )
    np.testing.assert_allclose(faded / solid, [0.25, 0.7], atol=0.02)


def test_a_mesh_fades_into_a_sprite_with_no_holes(cutout):
    box = World(Scene([Prop(name="box", size=(9, 9, 0.1))]))["box"].character
    card = Billboard(np.full((4, 4, 4), 255, np.uint8), [[(0, 0, 4, 4)]], duration=1, pivot=(0.5, 0.5), pixel_size=3)
    things, camera = [Figure(box, opacity=0.3), Sprite(card, opacity=0.7)], rendering.Camera((0, 0, 5), (0, 0, 0))
    assert cutout.draw(things[1:], camera)[..., 3].mean() == pytest.approx(0.7 * 255, abs=3)
    assert cutout.draw(things, camera)[..., 3].min() == 255


def test_a_scene_leaves_no_trace_in_a_characters_picture(walker):
    camera = rendering.Camera((0, 1, 6), (0, 1, 0))
    with Renderer(SMALL) as renderer:
        before = renderer.draw([Figure(walker)], camera)
        Stage(renderer).draw(World(Scene([BALL, Light(color="red", sky="black")])))
        assert np.array_equal(renderer.draw([Figure(walker)], camera), before)


def test_a_crowd_is_drawn_from_end_to_end(studio):
    scene = Scene([Crowd(count=100, tint=(1, 0, 0)), Camera(eye=(0, 30, 5), target=(0, 0, 0))])
    columns = reds(Stage(studio).draw(World(scene, culls=False)))
    assert columns.min() < 35
    assert columns.max() > 125


@pytest.mark.parametrize("mode", ["fixed", "scaled", "frame"])
def test_a_picture_a_sheet_and_a_loop_show_the_same_moment(tmp_path, mode):
    scene = Scene([BALL, Camera(eye=(0, 1, 8), target=(0, 1, 0))], duration=1, mode=mode)
    render(scene, tmp_path / "one.png", time=0.75, size=SMALL)
    render(scene, tmp_path / "sheet.png", sheet=2, seconds=0.75, size=SMALL)
    render(scene, tmp_path / "loop.gif", fps=4, size=SMALL)
    render(scene, tmp_path / "blurred.webp", fps=4, size=SMALL, motion_blur=3)
    expected = rendering.Camera((0, 1, 8), (0, 1, 0), fov=np.radians(35)).project((1, 1, 0), SMALL)[0] - 0.5
    for name, frame, left in (("one.png", 0, 0), ("sheet.png", 0, 96), ("loop.gif", 3, 0), ("blurred.webp", 3, 0)):
        with Image.open(tmp_path / name) as image:
            image.seek(frame)
            assert reds(np.asarray(image.convert("RGB"))[:, left:]).mean() == pytest.approx(expected, abs=1), name


@pytest.mark.parametrize(("fps", "blurred"), [(30, False), (7.5, True)])
def test_a_footstep_is_heard_with_the_footfall_in_the_decoded_video(tmp_path, fps, blurred):
    import av

    scene = Scene([Actor(file="walk"), Sound(on="footfall", variation=2)], duration=2)
    world, falls = World(scene), []
    world.events.subscribe(lambda message: falls.append(message.time), "footfall")
    world.run_to(1.95)
    render(scene, path := tmp_path / "walk.mp4", size=SMALL, fps=fps, motion_blur=2 * blurred)
    with av.open(path) as video:
        assert video.streams.audio[0].codec_context.name == "aac"
        assert float(video.streams.audio[0].duration * video.streams.audio[0].time_base) == pytest.approx(2, abs=0.03)
        blocks = list(video.decode(audio=0))
    with av.open(path) as video:
        np.testing.assert_allclose([frame.time for frame in video.decode(video=0)], np.arange(2 * fps) / fps, atol=1e-3)
    loud = np.concatenate([b.time + np.flatnonzero(np.abs(b.to_ndarray()[0]) > 0.1) / b.sample_rate for b in blocks])
    onsets = loud[np.diff(loud, prepend=-1) > 0.1]
    assert len(falls) >= 3
    np.testing.assert_allclose(onsets[(onsets > 0.005) & (onsets < 1.95)], falls, atol=0.003)  # a tenth of a frame


def test_a_longer_video_takes_no_more_memory(tmp_path):
    scene, held = Scene([BALL, Sound(times=np.arange(0, 12, 0.1))], duration=12, rate=10), {}

    def note(done, total):
        if done in (15, total):
            gc.collect()
            held[done] = tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        render(scene, tmp_path / "long.mp4", size=SMALL, fps=5, progress=note)
    finally:
        tracemalloc.stop()
    assert held[60] - held[15] < 200_000  # the sound between is 3.5 MB, and the frames 1.1 MB


def test_the_command_renders_a_scene_and_a_silent_one_has_no_track(cli, tmp_path):
    import av

    (tmp_path / "box.TOML").write_text(SCENE)
    assert (
        "box, 5 frames of 96x64, 0.50 s"
        in cli("box.TOML", "-o", "box.mp4", "--size", "96x64", "--fps", "10", "--seconds", "0.5").out
    )
    with av.open(tmp_path / "box.mp4") as video:
        assert not video.streams.audio


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--clip walk", "--clip is for a character"),
        ("--view three-quarter", "--view is for a character"),
        ("--sprites 4", "--sprites"),
        ("--overlay trails", "--overlay"),
        ("--skinning linear", "--skinning"),
        ("--source-fps 30", "--source-fps"),
        ("--time 2", "outside the scene"),
        ("--seconds 4000", "3,600"),
        ("--seconds 0", "above 0"),
        ("--seconds nan", "seconds"),
    ],
)
def test_what_makes_no_sense_for_a_scene_is_refused(cli, tmp_path, options, said):
    (tmp_path / "box.toml").write_text(SCENE)
    assert said in cli("box.toml", "-o", "box.png", *options.split()).err[0]
    assert not (tmp_path / "box.png").exists()


def test_misuse_in_python_is_refused(studio, tmp_path):
    with pytest.raises(supple.SuppleError, match="for a scene"):
        render("walk", tmp_path / "x.mp4", seconds=1)
    with pytest.raises(supple.SuppleError, match="for a character"):
        render(Scene(), tmp_path / "x.mp4", overlays=["trails"])
    with pytest.raises(supple.SuppleError, match="World"):
        Stage(studio).draw(Scene())
