"""H.264 video that browsers play."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

from supple.errors import file_error
from supple.formats.files import replacing
from supple.maths.arrays import Ints

_BT709, _SRGB_CURVE, _LIMITED_RANGE = 1, 13, 1  # FFmpeg's numbers for the colour tags
# With a short look ahead, this preset makes files little larger than the next slower one does, in less time.
_SETTINGS = {"crf": "19", "preset": "superfast", "x264-params": "mbtree=1:rc-lookahead=8:weightp=0"}


def write_mp4(path: Path, frames: Iterable[Ints], size: tuple[int, int], fps: float) -> None:
    """Encode `frames` (height, width, 4) as they come. Both sides of `size` must be even."""
    import av

    # By name, since the file is opened again at the end, to move its index to the front.
    with replacing(path) as draft:
        try:
            with av.open(draft.name, "w", format="mp4", options={"movflags": "+faststart"}) as container:
                stream = _stream(container, size, fps)
                converter: Any = av.video.reformatter.VideoReformatter()
                for number, pixels in enumerate(frames):
                    frame = av.VideoFrame.from_ndarray(pixels, format="rgba")
                    frame = converter.reformat(frame, format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG")
                    frame.pts = number
                    container.mux(stream.encode(frame))
                container.mux(stream.encode(None))
        except (av.FFmpegError, av.codec.codec.UnknownCodecError) as error:
            raise file_error(path, f"cannot be written: {getattr(error, 'strerror', None) or error}") from None


def _stream(container: Any, size: tuple[int, int], fps: float) -> Any:
    rate = Fraction(fps).limit_denominator(1001)
    stream = container.add_stream("libx264", rate, options=dict(_SETTINGS))
    codec = stream.codec_context
    codec.width, codec.height = size
    codec.pix_fmt, codec.color_range = "yuv420p", _LIMITED_RANGE
    codec.colorspace, codec.color_primaries, codec.color_trc = _BT709, _BT709, _SRGB_CURVE
    codec.thread_type = "FRAME"  # so that it encodes while the next frame is drawn
    return stream
