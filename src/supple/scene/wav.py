"""WAV files, as samples at the mixer's rate."""

from __future__ import annotations

import math
import struct
from pathlib import Path

import numpy as np

from supple.errors import file_error, warn
from supple.formats.files import read_bytes
from supple.maths.arrays import Floats

RATE = 48_000
MAX_BYTES, MAX_SECONDS, MAX_CHANNELS = 100_000_000, 120, 32
MIN_RATE, MAX_RATE = 1_000, 384_000

_WHOLE, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE  # format tags
_WIDTHS = {_WHOLE: (1, 2, 3, 4), _FLOAT: (4, 8)}  # bytes in a sample
_UNKNOWN_LENGTHS = (0, 0x7FFFFFFF, 0xFFFFFFFF)  # from a program that wrote to a pipe
_CURE = "save it as a WAV of 8, 16, 24 or 32 bits, or of floats"


def read_wav(path: Path) -> Floats:
    """(sample, 2) float32 at `RATE`, from -1 to 1. More than two channels are mixed into one."""
    chunks = _chunks(path, read_bytes(path, MAX_BYTES))
    if len(form := chunks.get(b"fmt ", b"")) < 16 or b"data" not in chunks:
        raise file_error(path, "this WAV file is cut short or damaged: it lacks its format or its samples")
    tag, channels, rate, _, block = struct.unpack_from("<HHIIH", form)
    if tag == _EXTENSIBLE and len(form) >= 26:
        (tag,) = struct.unpack_from("<H", form, 24)
    if tag not in _WIDTHS:
        raise file_error(path, f"its samples are compressed (format {tag:#x}); {_CURE}")
    if not 1 <= channels <= MAX_CHANNELS or block % channels or block // channels not in _WIDTHS[tag]:
        raise file_error(path, f"{channels} channels in blocks of {block} bytes cannot be read; {_CURE}")
    if not MIN_RATE <= rate <= MAX_RATE:
        raise file_error(path, f"{rate:,} samples a second is outside the limits of {MIN_RATE:,} to {MAX_RATE:,}")
    count = len(chunks[b"data"]) // block
    if not 0 < count <= MAX_SECONDS * rate:
        raise file_error(path, f"it lasts {count / rate:g} s; a sound may last from a sample to {MAX_SECONDS} s")
    samples = _decoded(chunks[b"data"][: count * block], tag, block // channels).reshape(count, channels)
    if not (np.abs(samples) < 1e6).all():
        raise file_error(path, "it has samples that are huge or no numbers")
    samples = samples if channels == 2 else samples.mean(1, keepdims=True)
    resampled = _resampled(samples, rate)
    return np.broadcast_to(resampled.astype(np.float32), (len(resampled), 2))


def _chunks(path: Path, data: bytes) -> dict[bytes, bytes]:
    if data[:4] not in (b"RIFF", b"RF64") or data[8:12] != b"WAVE":
        raise file_error(path, f"this is no WAV file; {_CURE}")
    chunks: dict[bytes, bytes] = {}
    at = 12
    while at + 8 <= len(data) and not (b"fmt " in chunks and b"data" in chunks):
        name, length = struct.unpack_from("<4sI", data, at)
        at += 8
        if name == b"data" and length in _UNKNOWN_LENGTHS:
            length = len(data) - at
        elif name == b"data" and at + length > len(data):
            warn(f"{path}: the file is cut short, so the end of the sound is missing")
        elif not name.strip(b"\0"):
            break
        chunks[name] = data[at : at + length]
        at += length + length % 2
    return chunks


def _decoded(data: bytes, tag: int, width: int) -> Floats:
    if tag == _FLOAT:
        return np.frombuffer(data, f"<f{width}")
    if width == 1:
        return np.frombuffer(data, np.uint8) / np.float32(128) - 1
    # Whatever the width, its bytes become the high ones of an int32.
    wide = np.pad(np.frombuffer(data, np.uint8).reshape(-1, width), ((0, 0), (4 - width, 0)))
    return wide.view("<i4").astype(np.float32) / 2**31


def _resampled(samples: Floats, rate: int) -> Floats:
    """By its spectrum, so that nothing is aliased. Silence is added first, or the end would ring into the start."""
    if rate == RATE:
        return samples
    seconds = math.ceil(len(samples) / rate + 0.1)
    spectrum = np.fft.rfft(samples, seconds * rate, axis=0, norm="forward")
    return np.fft.irfft(spectrum, seconds * RATE, axis=0, norm="forward")[: math.ceil(len(samples) * RATE / rate)]
