"""H.264 files that a browser plays: written, joined without re-encoding, and read back."""

import heapq
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from numpy.typing import NDArray

from ..geometry.arrays import Picture

BT709 = 1  # FFmpeg's number for the primaries, the transfer and the matrix alike
REORDER_DELAY = 2  # frames; the most that x264 uses
SOUND_BIT_RATE = 160_000
# The first gives every segment the same headers, so that they can be joined. Without the second,
# x264's AVX-512 code gives other bytes from run to run.
_X264_PARAMETERS = "stitchable=1:cpu-independent=1"
_MP4_OPTIONS = {"movflags": "+faststart", "fflags": "+bitexact"}
_JOINS = {".mp4": ("mp4", "aac", REORDER_DELAY), ".mov": ("mov", "pcm_s16le", 0)}


class VideoWriter:
    """Encodes frames to an MP4, in limited-range BT.709. An odd side is padded by one pixel."""

    def __init__(
        self,
        path: Path,
        width: int,
        height: int,
        fps: float,
        crf: float = 18,
        preset: str = "veryfast",
        tuning: str = "",
    ) -> None:
        """`tuning` is x264's own parameters, as `name=value:...`. A `qp` in it overrides `crf`."""
        self._container = av.open(str(path), "w", format="mp4", options=_MP4_OPTIONS)
        parameters = ":".join(filter(None, [_X264_PARAMETERS, tuning]))
        options = {"crf": str(crf), "preset": preset, "x264-params": parameters}
        self._stream = self._container.add_stream("libx264", _rate(fps), options)
        codec = self._stream.codec_context
        codec.width, codec.height = width + width % 2, height + height % 2
        codec.pix_fmt = "yuv420p"
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        codec.color_range = ColorRange.MPEG
        codec.thread_count = 1  # x264's bytes depend on its number of threads
        self._reformatter = VideoReformatter()
        self._count = 0

    def write(self, rgb: Picture) -> None:
        height, width = rgb.shape[:2]
        if height % 2 or width % 2:
            rgb = np.pad(rgb, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
        frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb), format="rgb24")
        self._encode(
            self._reformatter.reformat(
                frame,
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
            )
        )

    def write_yuv(self, planes: NDArray[np.uint8]) -> None:
        """Take Y, U and V stacked as (height * 3 / 2, width), of the even size."""
        self._encode(av.VideoFrame.from_numpy_buffer(planes, format="yuv420p"))

    def _encode(self, frame: av.VideoFrame) -> None:
        frame.pts = self._count
        self._count += 1
        self._container.mux(self._stream.encode(frame))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with self._container:
            if failure is None:
                self._container.mux(self._stream.encode())


def join_segments(paths: Sequence[Path], out: Path, fps: float, sound: Path | None = None) -> None:
    """Copy the segments' packets into one file, interleaved with the sound.

    H.264 goes in an .mp4, with AAC. ProRes goes in a .mov, with the sound as it is.
    """
    container, codec, delay = _JOINS[out.suffix]
    with ExitStack() as files:
        film = files.enter_context(av.open(str(out), "w", format=container, options=_MP4_OPTIONS))
        first = files.enter_context(av.open(str(paths[0])))
        picture = film.add_stream_from_template(first.streams.video[0])
        # The tag names ProRes's profile, and a copy would take another's.
        picture.codec_context.codec_tag = first.streams.video[0].codec_context.codec_tag
        tracks = [_picture_packets(paths, picture, _rate(fps), delay)]
        if sound:
            source = files.enter_context(av.open(str(sound)))
            audio = film.add_stream(codec, source.streams.audio[0].rate, layout="stereo")
            assert isinstance(audio, av.AudioStream)
            audio.bit_rate = SOUND_BIT_RATE
            audio.options = {"aac_coder": "fast"}  # as good as the default, at this rate
            tracks.append(_sound_packets(source, audio))
        for packet in heapq.merge(*tracks, key=lambda packet: packet.dts * packet.time_base):
            film.mux(packet)


def read_frames(path: Path) -> Iterator[Picture]:
    with av.open(str(path)) as container:
        for frame in container.decode(video=0):
            yield frame.to_ndarray(format="rgb24").astype(np.uint8, copy=False)


def _picture_packets(
    paths: Sequence[Path], stream: Any, rate: Fraction, delay: int
) -> Iterator[Any]:
    count = 0
    for path in paths:
        start = count
        with av.open(str(path)) as segment:
            for packet in segment.demux(video=0):
                if packet.pts is None or packet.time_base is None:
                    continue
                packet.pts = start + round(packet.pts * packet.time_base * rate)
                # A very short segment has no reordering delay, so decode times are counted anew.
                packet.dts = count - delay
                packet.duration = 1
                packet.time_base = 1 / rate
                packet.stream = stream
                count += 1
                yield packet


def _sound_packets(source: Any, stream: Any) -> Iterator[Any]:
    for frame in source.decode(audio=0):
        yield from stream.encode(frame)
    yield from stream.encode()


def _rate(fps: float) -> Fraction:
    return Fraction(fps).limit_denominator(1001)
