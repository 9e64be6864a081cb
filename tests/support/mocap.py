"""Small motion capture files, and ways to compare what is read from them."""

import numpy as np

from supple.formats import table
from support import outside

HIERARCHY = """\
HIERARCHY
ROOT Hips
{
  OFFSET 1.0 2.0 3.0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Arm
  {
    OFFSET 0.0 10.5 0.0
    CHANNELS 3 Zrotation Yrotation Xrotation
    End Site
    {
      OFFSET 4.25 0.0 0.0
    }
  }
}
"""
ROWS = """\
0.5 90.0 0.0 0.0 0.0 0.0 90.0 0.0 0.0
1.5 91.0 -2.0 10.0 20.0 30.0 40.0 50.0 60.0
2.5 92.0 -4.0 -15.0 25.0 170.0 0.00001 -50.0 7.5
"""
BVH = f"{HIERARCHY}MOTION\nFrames: 3\nFrame Time: 0.0083333\n{ROWS}"


def written(folder, content, name="take.bvh"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def loaded(folder, content, name="take.bvh"):
    return table.read(written(folder, content, name))


def frames(character):
    """(frame, joint, 4, 4) at the keys of the last clip."""
    clip = character.clips[-1]
    return clip.sample(clip.times).matrices()


def oracle(path):
    return outside.judge_module("readers").Bvh(path)


def assert_agrees_with_oracle(character, path):
    """At frames and between them, in position and in orientation."""
    truth = oracle(path)
    times = np.linspace(0, truth.duration, 13)
    expected, found = truth.world(times), character.clips[0].sample(times).matrices()
    size = np.ptp(expected[..., :3, 3], axis=1).max()
    np.testing.assert_allclose(found[..., :3, 3], expected[..., :3, 3], rtol=0, atol=1e-4 * size)
    np.testing.assert_allclose(found[..., :3, :3], expected[..., :3, :3], rtol=0, atol=1e-4)
