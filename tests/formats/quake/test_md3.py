import struct

import numpy as np
import pytest
from formats.quake.plain import STRAIGHT, TRIANGLE, md3_file, player_points, to_model
from PIL import Image

import supple
from support.outside import corpus


def frames(clip, part):
    """Which frame of a part each key shows."""
    columns = [i for i, name in enumerate(clip.skeleton.morph_names) if name.startswith(part)]
    return clip.sample(clip.times).weights[:, columns].argmax(1).tolist()


def summary(character):
    return [(clip.name, clip.duration, frames(clip, "lower"), frames(clip, "upper")) for clip in character.clips]


def configured(player, text):
    (player / "animation.cfg").write_bytes(text if isinstance(text, bytes) else text.encode())
    return supple.load(player)


@pytest.mark.parametrize(
    ("clip", "time", "legs", "torso"),
    [("BOTH_DEATH2", 10 / 25, 40, 40), ("LEGS_RUN", 3 / 23, 110, 151), ("TORSO_GESTURE", 7 / 20, 166, 97)],
)
def test_a_real_player_is_put_together_as_a_plain_reader_does(clip, time, legs, torso):
    folder = corpus("md3/human_bsuit")
    suit = supple.load(folder)
    for part, points in zip(
        suit.deform(suit.clips[clip].sample(time)), player_points(folder, legs, torso), strict=True
    ):
        np.testing.assert_allclose(part.positions, points, atol=2e-5)
        a, b, c = part.positions[part.mesh.triangles.T]
        outward = np.cross(b - a, c - a)
        assert (outward * part.normals[part.mesh.triangles].mean(1)).sum() > 0.7 * np.linalg.norm(outward, axis=1).sum()


@pytest.mark.parametrize("name", ["lower.md3", "upper.md3", "head.md3", "animation.cfg", ""])
def test_any_of_its_files_gives_the_player(player, name):
    found = supple.load(player / name)
    assert found.name == "tiny"
    assert found.skeleton.names == ("lower", "tag_torso", "upper", "tag_weapon", "tag_head", "head")
    assert found.clips.names == ("BOTH_DEATH1", "TORSO_ATTACK", "TORSO_STAND", "LEGS_RUN", "LEGS_IDLE")
    assert frames(found.clips["LEGS_RUN"], "lower") == [2, 3, 4, 5, 2]
    assert frames(found.clips["TORSO_ATTACK"], "upper") == [2, 3, 4]


def test_letter_case_and_levels_of_detail(player):
    clean = summary(supple.load(player))
    for file in list(player.iterdir()):
        file.rename(player / file.name.upper())
    (player / "head_1.md3").write_bytes(md3_file(1, [("h_coarse", "")]))
    assert summary(supple.load(player / "UPPER.MD3")) == clean
    assert [supple.load(player / name).meshes[-1].name for name in ("HEAD.MD3", "head_1.md3")] == ["h_head", "h_coarse"]


def test_rows_loop_in_part_and_play_backwards(player):
    clips = configured(player, "2 1 0 0 // TORSO_STAND\n6 4 2 8 // LEGS_JUMP\n6 -3 0 8 // LEGS_BACK").clips
    assert [frames(clip, "lower") for clip in clips[1:]] == [[2, 3, 4, 5, 4], [4, 5, 4], [4, 3, 2]]
    assert {clip.name: clip.duration for clip in clips[1:]} == {
        "LEGS_JUMP": 0.5,
        "LEGS_JUMP_LOOP": 0.25,
        "LEGS_BACK": 0.25,
    }


def test_rows_without_comments_have_the_games_order(player):
    clips = configured(player, "0 1 0 9\n" * 6 + "2 2 0 9\n" * 7 + "6 2 0 9\n" * 12 + "4 2 0 9\n").clips
    assert [clips.names[i] for i in (0, 6, 15, 24, 25)] == [
        "BOTH_DEATH1",
        "TORSO_GESTURE",
        "LEGS_RUN",
        "LEGS_TURN",
        "TORSO_GETFLAG",
    ]
    assert (frames(clips[15], "lower"), frames(clips[25], "upper")) == ([2, 3], [4, 5])


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").lower().encode("utf-8-sig"),
        lambda text: "/* old:\n1 2 3\n*/\n" + text.replace(" 15 ", "\t15,0\t"),
    ],
)
def test_a_config_reads_alike_however_it_was_saved(player, saved):
    clean = summary(supple.load(player))
    assert summary(configured(player, saved((player / "animation.cfg").read_text()))) == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sex m\n0 2 0", "line 2: expected first frame"),
        ("0 2 x 9", "'x' is not a finite number"),
        ("0 2.5 0 9", "whole numbers"),
        ("0 2 0 -9", "the rate is -9"),
        ("sex m", "lists no clips"),
        ("0 1 0 9\n" * 2000, "over the limit"),
    ],
    ids=range(6),
)
def test_a_bad_config_is_refused(player, text, message):
    with pytest.raises(supple.FileError, match=message):
        configured(player, text)


def test_what_is_missing_is_said(player):
    with pytest.warns(supple.SuppleWarning, match="does not have, on line 1, line 2"):
        (clip,) = configured(player, "4 9 0 9 // TORSO_A\n7 1 0 9 // TORSO_B").clips
    assert frames(clip, "upper") == [4, 5]
    (player / "animation.cfg").unlink()
    (player / "head.md3").unlink()
    with pytest.warns(supple.SuppleWarning) as caught:
        assert supple.load(player).clips.names == ("LEGS_ALL", "TORSO_ALL")
    assert ["no head.md3" in str(caught[0].message), "no animation.cfg" in str(caught[1].message)] == [True, True]
    (player / "lower.md3").write_bytes(md3_file())
    with pytest.raises(supple.FileError, match="no tag_torso"):
        supple.load(player)


def test_skin_files_choose_the_images(player):
    for colour in ("red", "blue"):
        Image.new("RGB", (4, 4), colour).save(player / f"{colour}.jpg")
    (player / "upper_default.skin").write_text("tag_head,\nU_Torso,models/players/tiny/red.tga\nu_cape,common/nodraw\n")
    (player / "UPPER_BLUE.SKIN").write_text('"u_torso", "blue" // team\r\nu_cape,blue.jpg', "utf-16")
    (player / "lower_default.skin").write_text("l_legs,red.jpg")
    (player / "head_default.skin").touch()

    def worn(name):
        return {mesh.name: mesh.material.name for mesh in supple.load(player / name).meshes}

    assert worn("head.md3") == {"l_legs": "red", "u_torso": "red", "h_head": "plain"}
    assert worn("UPPER_BLUE.SKIN") == {"l_legs": "red", "u_torso": "blue", "u_cape": "blue", "h_head": "plain"}
    (player / "lower_default.skin").write_text("\nl_legs")
    with pytest.warns(supple.SuppleWarning, match="line 2: expected a surface, a comma"):
        supple.load(player)


def test_a_weapon_loads_alone_and_fits_the_players_hand(player):
    Image.new("RGBA", (4, 4)).save(player / "steel.tga")
    tags = [("tag_flash", (9, 0, 0), 0 * STRAIGHT)]
    (player / "gun.md3").write_bytes(md3_file(1, [("barrel", "models/weapons/steel")], tags))
    gun = supple.load(player / "gun.md3")
    assert (gun.skeleton.names, len(gun.clips), gun.meshes[0].material.name) == (("gun", "tag_flash"), 0, "steel")
    np.testing.assert_allclose(gun.deform()[0].normals, [(0, 0, 1)] * 3, atol=0.01)
    held = supple.load(player).with_prop(gun, "tag_weapon").deform()[-1].positions
    hand = np.array((4, 0, 8 + 6 + 5))  # the tags rise by a unit a frame, and the halves rest at frames 6 and 5
    np.testing.assert_allclose(held, to_model(hand + TRIANGLE[:, [1, 0, 2]] * (-1, 1, 1), 24), atol=1e-6)


def test_a_lone_model_takes_its_clips_from_a_config_or_its_frames(tmp_path):
    (tmp_path / "bug.md3").write_bytes(md3_file(names=["bite1", "bite2", "die1", "die2"], frames=4))
    assert supple.load(tmp_path).clips.names == ("bite", "die")
    (tmp_path / "bug.md3").write_bytes(md3_file(4))
    assert supple.load(tmp_path).clips["bug"].duration == pytest.approx(3 / 15)
    (tmp_path / "animation.cfg").write_text("nonsegmented\n1 3 3 6 // NSPA_WALK")
    for name in ("bug.md3", "animation.cfg"):
        assert frames(supple.load(tmp_path / name).clips["NSPA_WALK"], "bug") == [1, 2, 3, 1]


@pytest.mark.parametrize(
    ("at", "value", "message"),
    [
        (76, 0, "no frames"),
        (80, 10**6, "over the limit"),
        (84, 2, "surfaces would lie outside"),
        (164 + 72, 2, "its surface 'body' has 2"),
        (164 + 80, 2**30, "over the limit"),
        (164 + 108, 3, "uses a vertex"),
        (164 + 188, 0x7F800001, "finite"),
    ],
)
def test_damage_is_named(tmp_path, at, value, message):
    data = bytearray(md3_file())
    struct.pack_into("<i", data, at, value)
    (tmp_path / "a.md3").write_bytes(data)
    with pytest.raises(supple.FileError, match=message):
        supple.load(tmp_path / "a.md3")


@pytest.mark.parametrize("name", ["", "lower.md3"])
def test_half_a_player_says_so_and_gets_no_wrong_clips(player, name):
    (player / "upper.md3").unlink()
    (player / "head.md3").unlink()
    with pytest.warns(supple.SuppleWarning, match="no upper.md3 beside it"):
        assert not any(clip.startswith(("LEGS", "TORSO")) for clip in supple.load(player / name).clips.names)
