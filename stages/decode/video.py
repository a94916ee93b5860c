"""Video files as whole, upright, square-pixel frames."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from ..geometry.arrays import Picture
from ..plumbing.errors import InputError
from .colour import SrgbConverter, to_rgb
from .info import DEFAULT_FPS, SourceInfo, check_count, check_size, mean_rate
from .stills import drop_opaque_alpha

# FFmpeg's own VP8 and VP9 decoders drop a WebM's alpha.
ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}
# FFmpeg would play a text file, and follow a playlist to other files.
NOT_FOOTAGE = ("tty", "hls", "dash", "concat")
# How much earlier than its header says an intact file may end: muxers differ on the last frames.
END_SLACK_FRAMES, END_SLACK_SECONDS = 1.5, 0.15


def describe_video(path: Path) -> SourceInfo:
    """Decode every frame, as headers miscount them and damage shows only then."""
    _check_packets(path)
    with _open_video(path) as (container, stream):
        rate = float(stream.guessed_rate or stream.average_rate or DEFAULT_FPS)
        frames = _decode(container, stream)
        first = next(frames, None)
        if first is None:
            raise InputError(f"{path.as_posix()} holds no frames. Copy or export it again.")
        pixels: Any = to_rgb(first, _square_size(path, stream, first)).to_ndarray()
        picture = _upright(pixels, _orientation(first))
        times = _times([first.time, *(frame.time for frame in frames)], rate)
    # Coarse timestamps blur a steady rate that the header gives exactly.
    fps = round(rate, 3) if abs(mean_rate(times) / rate - 1) < 0.01 else mean_rate(times)
    height, width, channels = picture.shape
    return SourceInfo(width, height, channels == 4, fps, times)


def read_video(path: Path, frames: Sequence[int] | None) -> Iterator[tuple[int, Picture]]:
    wanted = None if frames is None else set(frames)
    stop = None if frames is None else max(frames, default=-1) + 1
    with _open_video(path) as (container, stream):
        decoded = _deinterlace(_decode(container, stream), stream)
        for index, frame in enumerate(itertools.islice(decoded, stop)):
            if index == 0:
                colours = SrgbConverter(_square_size(path, stream, frame))
                orientation = _orientation(frame)
            if wanted is None or index in wanted:
                yield index, _upright(colours.convert(frame), orientation)


@contextmanager
def _open_video(path: Path) -> Iterator[tuple[InputContainer, VideoStream]]:
    try:
        # The prefix keeps a name with a colon from being read as a protocol.
        with av.open(
            f"file:{path}", options={"protocol_whitelist": "file"}, metadata_errors="ignore"
        ) as container:
            streams = [
                s for s in container.streams.video if not s.disposition & Disposition.attached_pic
            ]
            if not streams or not streams[0].codec_context or container.format.name in NOT_FOOTAGE:
                raise InputError(
                    f"{path.as_posix()} holds no video that can be decoded.\n"
                    "  Name a video, a GIF, a picture or a folder of pictures."
                )
            check_size(path, streams[0].width, streams[0].height)
            yield container, streams[0]
    except av.FFmpegError as error:
        raise InputError(
            f"{path.as_posix()} is truncated, damaged or not a video ({error.strerror}).\n"
            "  Copy or export it again."
        ) from None


def _check_packets(path: Path) -> None:
    """Refuse a file that is too long or cut short, without decoding it."""
    with _open_video(path) as (container, stream):
        check_count(path, stream.frames)
        count, end, cut = 0, 0.0, False
        for packet in container.demux():
            start = packet.pts if packet.pts is not None else packet.dts
            if start is not None and packet.time_base:
                end = max(end, float((start + (packet.duration or 0)) * packet.time_base))
            if packet.stream is stream and packet.size:
                count, cut = count + 1, packet.is_corrupt
                check_count(path, count)
        promised = (container.duration or 0) / av.time_base
        if container.format.name == "avi" and stream.time_base:
            # FFmpeg shortens an AVI's duration to suit the file's size; its frame count stays.
            promised = float(stream.frames * stream.time_base)
        slack = max(END_SLACK_FRAMES * end / max(count, 1), END_SLACK_SECONDS)
        if cut or (end < promised - slack and count != stream.frames) or not count:
            raise InputError(
                f"{path.as_posix()} is truncated: it breaks off after {count} frames, at "
                f"{end:.2f} s.\n  Copy or export it again."
            )


def _decode(container: InputContainer, stream: VideoStream) -> Iterator[av.VideoFrame]:
    decoder: Any = stream.codec_context
    tags = {key.lower(): value for key, value in stream.metadata.items()}
    if tags.get("alpha_mode") == "1" and decoder.name in ALPHA_DECODERS:
        decoder = av.CodecContext.create(ALPHA_DECODERS[decoder.name], "r")
    for packet in container.demux(stream):
        yield from decoder.decode(packet)


def _deinterlace(frames: Iterable[av.VideoFrame], stream: VideoStream) -> Iterator[av.VideoFrame]:
    """Yield one progressive frame for each frame, from the first interlaced one on."""
    graph = None
    for frame in frames:
        if graph is None and frame.interlaced_frame:
            graph = av.filter.Graph()
            graph.link_nodes(
                graph.add_buffer(
                    width=frame.width,
                    height=frame.height,
                    format=frame.format,
                    time_base=stream.time_base,
                ),
                graph.add("bwdif", "mode=send_frame:deint=interlaced"),
                graph.add("buffersink"),
            ).configure()
        yield from _filter(graph, frame) if graph else [frame]
    if graph:
        yield from _filter(graph, None)


def _filter(graph: av.filter.Graph, frame: av.VideoFrame | None) -> Iterator[av.VideoFrame]:
    graph.vpush(frame)
    while True:
        try:
            yield graph.vpull()
        except (av.BlockingIOError, av.EOFError):
            return


def _times(stamps: Sequence[float | None], rate: float) -> tuple[float, ...]:
    """Seconds from the first frame. A missing or backward stamp counts as one frame's time."""
    times = [0.0]
    for before, stamp in itertools.pairwise(stamps):
        step = 0 if before is None or stamp is None else stamp - before
        times.append(times[-1] + (step if step > 0 else 1 / rate))
    return tuple(round(time, 6) for time in times)


def _square_size(path: Path, stream: VideoStream, frame: av.VideoFrame) -> tuple[int, int]:
    width = max(1, round(frame.width * (stream.sample_aspect_ratio or 1)))
    check_size(path, width, frame.height)
    return width, frame.height


def _orientation(frame: av.VideoFrame) -> tuple[bool, int, int]:
    """Whether to swap the axes, then the direction (1 or -1) of x and of y."""
    matrix: Any = frame.side_data.get("DISPLAYMATRIX")  # type: ignore[call-overload]
    if matrix is None:
        return False, 1, 1
    # The matrix shows (x, y) at (a x + c y, b x + d y).
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    swap = abs(b) > abs(a)
    across, down = (c, b) if swap else (a, d)
    return swap, -1 if across < 0 else 1, -1 if down < 0 else 1


def _upright(pixels: Picture, orientation: tuple[bool, int, int]) -> Picture:
    swap, across, down = orientation
    upright = (pixels.swapaxes(0, 1) if swap else pixels)[::down, ::across]
    return drop_opaque_alpha(np.ascontiguousarray(upright))
