"""H.264 video that browsers play."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from supple.errors import file_error
from supple.formats.files import replacing
from supple.maths.arrays import Floats, Ints

_BT709, _SRGB_CURVE, _LIMITED_RANGE = 1, 13, 1  # FFmpeg's numbers for the colour tags
_AUDIO_BITS = 160_000  # a second
# With a short look ahead, this preset makes files little larger than the next slower one does, in less time.
_SETTINGS = {"crf": "19", "preset": "superfast", "x264-params": "mbtree=1:rc-lookahead=8:weightp=0"}


class Track(Protocol):
    """Sound, at `rate` samples a second."""

    rate: int

    def until(self, time: float) -> Floats:
        """(sample, 2) float32: from where the last call ended, up to `time`."""


def write_mp4(
    path: Path, frames: Iterable[Ints], size: tuple[int, int], fps: float, sound: Track | None = None
) -> None:
    """Encode `frames` (height, width, 4) as they come, and `sound` up to each. Both sides of `size` must be even."""
    import av

    # By name, since the file is opened again at the end, to move its index to the front.
    with replacing(path) as draft:
        try:
            with av.open(draft.name, "w", format="mp4", options={"movflags": "+faststart"}) as container:
                stream = _stream(container, size, fps)
                audio = _Audio(container, sound) if sound else None
                converter: Any = av.video.reformatter.VideoReformatter()
                for number, pixels in enumerate(frames):
                    frame = av.VideoFrame.from_ndarray(pixels, format="rgba")
                    frame = converter.reformat(frame, format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG")
                    frame.pts = number
                    container.mux(stream.encode(frame))
                    if audio:
                        audio.encode(number / fps)
                container.mux(stream.encode(None))
                if audio:
                    audio.finish((number + 1) / fps)
        except (av.FFmpegError, av.codec.codec.UnknownCodecError) as error:
            raise file_error(path, f"cannot be written: {getattr(error, 'strerror', None) or error}") from None


class _Audio:
    """An AAC track. The encoder's delay is noted in the file, so players start it with the picture."""

    def __init__(self, container: Any, sound: Track) -> None:
        self._container, self._sound, self._written = container, sound, 0
        self._stream = container.add_stream("aac", sound.rate, layout="stereo")
        self._stream.bit_rate = _AUDIO_BITS
        self.encode(0.0)  # it listens before the first frame moves anything on

    def encode(self, time: float) -> None:
        import av

        if len(samples := self._sound.until(time)):
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples.T), format="fltp", layout="stereo")
            frame.sample_rate, frame.pts = self._sound.rate, self._written
            self._written += len(samples)
            self._container.mux(self._stream.encode(frame))

    def finish(self, time: float) -> None:
        self.encode(time)
        self._container.mux(self._stream.encode(None))


def _stream(container: Any, size: tuple[int, int], fps: float) -> Any:
    rate = Fraction(fps).limit_denominator(1001)
    stream = container.add_stream("libx264", rate, options=dict(_SETTINGS))
    codec = stream.codec_context
    codec.width, codec.height = size
    codec.pix_fmt, codec.color_range = "yuv420p", _LIMITED_RANGE
    codec.colorspace, codec.color_primaries, codec.color_trc = _BT709, _BT709, _SRGB_CURVE
    codec.thread_type = "FRAME"  # so that it encodes while the next frame is drawn
    return stream
