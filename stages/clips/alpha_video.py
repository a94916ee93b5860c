"""A shot as video with straight alpha."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import ColorRange, Colorspace

from ..decode.bleed import bleed_colours
from ..geometry.arrays import Picture
from .shot import Shot

# By file suffix: the encoder, its pixel format and its options.
_CODECS = {
    ".webm": ("libvpx-vp9", "yuva420p", {"crf": "20", "b": "0", "cpu-used": "4"}),
    ".mov": ("prores_ks", "yuva444p10le", {"profile": "4444", "qscale": "4"}),
}
_BT709 = 1


def write_alpha_video(path: Path, shot: Shot) -> None:
    encode_alpha(path, shot.frames(), shot.size, 1 / shot.frame_seconds)


def encode_alpha(path: Path, frames: Iterable[Picture], size: tuple[int, int], fps: float) -> None:
    """Encode straight RGBA: as VP9 in a .webm file, or as ProRes 4444 in a .mov."""
    codec, pixels, options = _CODECS[path.suffix]
    rate = Fraction(fps).limit_denominator(1001)
    with av.open(str(path), "w", container_options={"fflags": "+bitexact"}) as container:
        stream = container.add_stream(
            codec, rate, {"flags": "+bitexact", "threads": "1", **options}
        )
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = size
        stream.pix_fmt = pixels
        context = stream.codec_context
        context.colorspace = context.color_primaries = context.color_trc = _BT709
        context.color_range = ColorRange.MPEG
        for number, picture in enumerate(frames):
            # Compression mixes neighbouring colours: black around the subject would darken it.
            frame = av.VideoFrame.from_ndarray(bleed_colours(picture), format="rgba").reformat(
                format=pixels, dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
            )
            frame.pts = number
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
