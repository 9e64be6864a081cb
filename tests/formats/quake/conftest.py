import pytest
from formats.quake.plain import STRAIGHT, md3_file

CONFIG = """// first frame, frames, looping frames, frames a second
sex f
headoffset 0 0 -1

0 2 0 20 // BOTH_DEATH1
2 3 0 15 // TORSO_ATTACK (must not change)
5 1 0 15 // TORSO_STAND
6 4 4 10 // LEGS_RUN
10 2 2 10 // LEGS_IDLE
"""


@pytest.fixture
def player(tmp_path):
    """The folder of a player whose parts are a triangle each."""
    folder = tmp_path / "tiny"
    folder.mkdir()
    turned = [(0, 1, 0), (-1, 0, 0), (0, 0, 1)]  # a quarter turn to the left
    upper = [("tag_weapon", (4, 0, 0), turned), ("tag_head", (0, 0, 10), STRAIGHT), ("tag_torso", (0, 0, 0), STRAIGHT)]
    (folder / "lower.md3").write_bytes(md3_file(8, [("l_legs", "")], [("tag_torso", (0, 0, 8), STRAIGHT)]))
    (folder / "upper.md3").write_bytes(md3_file(6, [("u_torso", ""), ("u_cape", "")], upper))
    (folder / "head.md3").write_bytes(md3_file(1, [("h_head", "")], [("tag_head", (0, 0, 0), STRAIGHT)]))
    (folder / "animation.cfg").write_text(CONFIG)
    return folder
