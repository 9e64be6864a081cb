"""WAV files, and when and how loud the mixer plays them."""

import struct
import wave

import numpy as np
import pytest

import supple
from supple.scene import Camera, Message, Mixer, Scene, Sound, World, load_scene
from supple.scene.wav import RATE, read_wav


def tone(rate, seconds=0.2, hertz=(440, 660)):
    times = np.arange(round(rate * seconds))[:, None] / rate
    return 0.5 * np.sin(2 * np.pi * np.array(hertz) * times) * np.sin(np.pi * times / seconds) ** 2


def riff(data, tag=3, channels=2, rate=RATE, width=4, extra=b"", before=b"", length=None):
    form = struct.pack("<HHIIHH", tag, channels, rate, rate * channels * width, channels * width, 8 * width) + extra
    body = b"WAVEfmt " + struct.pack("<I", len(form)) + form + before
    body += b"data" + struct.pack("<I", len(data) if length is None else length) + data
    return b"RIFF" + struct.pack("<I", len(body)) + body


def heard(*messages, voices=32, seed=0, seconds=1, **sound):
    camera = Camera(eye=(0, 0, 4), target=(0, 0, 0))
    world = World(Scene([camera, Sound(**{"on": "event"} | sound)], seed=seed))
    mixer = Mixer(world, voices=voices)
    for message in messages:
        world.events.publish(message)
    world.run_to(seconds)
    return mixer.until(seconds)


def event(time, place=None, name="bang", source=""):
    return Message("event", name, time, source, place=place)


@pytest.fixture
def steady(tmp_path):
    """A tenth of a second at a level of 0.1."""
    (path := tmp_path / "steady.wav").write_bytes(riff(np.full((RATE // 10, 2), 0.1, "<f4").tobytes()))
    return path


@pytest.mark.parametrize(("width", "rate"), [(1, 8000), (2, 44100), (3, 48000), (4, 96000), (2, 11025)])
def test_what_python_writes_reads_as_the_same_tone(tmp_path, width, rate):
    levels = np.round(tone(rate) * 2 ** (8 * width - 1)).astype("<i8") + 128 * (width == 1)
    with wave.open(str(path := tmp_path / "tone.wav"), "wb") as file:
        file.setparams((2, width, rate, 0, "NONE", ""))
        file.writeframes(levels.reshape(-1, 1).view(np.uint8)[:, :width].tobytes())
    np.testing.assert_allclose(read_wav(path), tone(RATE), atol=0.01 if width == 1 else 1e-4)


@pytest.mark.parametrize(
    "data",
    [
        riff(tone(RATE).astype("<f4").tobytes()),
        riff(tone(RATE).tobytes(), width=8),
        riff(tone(RATE).astype("<f4").tobytes(), 0xFFFE, extra=struct.pack("<HHIH14x", 22, 32, 3, 3)),
        riff(tone(RATE).astype("<f4").tobytes(), before=b"LIST\3\0\0\0abc\0") + b"id3 \1\0\0\0x",
        riff(tone(RATE).astype("<f4").tobytes(), length=0xFFFFFFFF),
    ],
    ids=["float", "double", "extensible", "tagged", "piped"],
)
def test_other_ways_of_saving_read_alike(tmp_path, data):
    (path := tmp_path / "tone.wav").write_bytes(data)
    np.testing.assert_allclose(read_wav(path), tone(RATE), atol=1e-6)


def test_a_tone_too_high_for_the_mixer_leaves_no_alias(tmp_path):
    (path := tmp_path / "bat.wav").write_bytes(riff(tone(96000, hertz=[40000]).tobytes(), 3, 1, 96000, 8))
    assert np.abs(read_wav(path)).max() < 1e-4


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"ID3\3 an mp3 file", "no WAV"),
        (riff(bytes(8))[:30], "cut short"),
        (riff(bytes(8), tag=0x11), "compressed"),
        (riff(bytes(8), channels=0), "0 channels"),
        (riff(bytes(8), width=0), "0 bytes"),
        (riff(bytes(8), rate=0), "limits"),
        (riff(b""), "lasts 0 s"),
        (riff(bytes(121_000), 1, 1, 1000, 1), "120 s"),
        (riff(np.full(2, np.nan, "<f4").tobytes()), "no numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_place_in_the_scene(tmp_path, data, said):
    (tmp_path / "bad.wav").write_bytes(data)
    (path := tmp_path / "scene.toml").write_text('version = 1\n[[sound]]\non = "event"\nfile = "bad.wav"')
    with pytest.raises(supple.SuppleError, match=rf"sound\[0\].*bad.wav.*{said}"):
        World(load_scene(path))


def test_a_file_that_is_cut_short_plays_as_far_as_it_goes(tmp_path):
    (path := tmp_path / "cut.wav").write_bytes(riff(bytes(800))[:-403])
    with pytest.warns(supple.SuppleWarning, match="cut short"):
        assert read_wav(path).shape == (49, 2)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ('on = "footfal"', "footfall"),
        ("volume = 1", "needs a kind"),
        ('on = "event"\nsource = "sond"', "sond"),
        ("times = [-1]", "0 or more"),
        ('on = "event"\nfile = "../x.wav"', "outside"),
        ('on = "event"\nlength = 99', "length"),
    ],
)
def test_mistakes_in_a_sound_are_named(tmp_path, keys, said):
    (path := tmp_path / "scene.toml").write_text(f"version = 1\n[[sound]]\n{keys}")
    with pytest.raises(supple.SuppleError, match=said):
        World(load_scene(path))


def test_a_voice_starts_at_its_messages_own_sample(steady):
    samples = heard(event(0.3217), event(0.7, name="other"), file=steady, which="bang", volume=2, times=[0])
    start = round(0.3217 * RATE)
    assert samples.dtype == np.float32
    assert np.flatnonzero(samples[:, 0]).tolist() == [*range(4800), *range(start, start + 4800)]
    assert samples.max() == pytest.approx(0.2)


def test_a_far_sound_is_quieter_and_one_at_the_side_is_louder_in_that_ear(steady):
    places = (0, 0, 3), (0, 0, 0), (0, 0, -12), (4, 0, 4)
    near, target, far, right = (heard(event(0, at), file=steady)[0] for at in places)
    np.testing.assert_allclose([near, target, far], [[0.1] * 2, [0.1] * 2, [0.025] * 2], rtol=1e-5)
    assert right[1] > 2 * right[0]
    assert (right**2).sum() == pytest.approx((target**2).sum(), rel=1e-5)
    assert heard(event(0, (0, 0, 0)), file=steady, reach=1).max() == pytest.approx(0.025)


def test_pitch_is_in_semitones_and_varies_with_the_seed():
    assert np.abs(np.fft.rfft(heard(event(0), frequency=500, pitch=12)[:, 0])).argmax() == pytest.approx(1000, abs=5)
    first, again, other = (heard(event(0), variation=3, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_shortest_click_plays():
    assert np.abs(heard(event(0), length=0.001)).max() == pytest.approx(0.5)


def test_voices_are_capped_the_nearest_are_kept_and_nothing_clips(steady):
    far, near = [event(0, (0, 0, -36))] * 50, [event(0.01, (0, 0, 0))] * 50
    samples = heard(*far, *near, file=steady, voices=3)[:, 0]
    np.testing.assert_allclose(samples[[100, 2000]], [0.03, 0.3], rtol=1e-5)
    assert 0.99 < heard(*near, file=steady).max() <= 1


def test_the_samples_do_not_depend_on_how_they_are_read():
    scene = Scene([Sound(times=np.linspace(0, 0.9, 60), variation=2)])
    runs = []
    for ends in ([1], np.cumsum(np.random.default_rng(0).dirichlet(np.ones(40)))):
        world = World(scene)
        mixer = Mixer(world, voices=4)
        runs.append(np.concatenate([(world.run_to(end), mixer.until(end))[1] for end in ends]))
    assert runs[0].any()
    np.testing.assert_allclose(*runs, atol=1e-6)


def test_live_a_late_sound_plays_whole_at_once_and_a_backlog_is_skipped(steady):
    world = World(Scene([Sound(times=[0.05, 2, 4.99], file=steady)]))
    mixer = Mixer(world)
    assert not mixer.read(RATE // 10).any()
    world.advance(0.06)
    assert np.flatnonzero(mixer.read(RATE // 5)[:, 0]).tolist() == list(range(4800))
    world.run_to(5)
    assert np.flatnonzero(mixer.read(1000)[:, 0]).tolist() == list(range(520, 1000))


def test_a_press_sounds_and_a_release_does_not(steady):
    messages = Message("input", "jump", 0.0), Message("input", "jump", 0.5, value=0)
    assert np.count_nonzero(heard(*messages, on="input", file=steady)[:, 0]) == 4800
