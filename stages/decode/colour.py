"""Video frames' colours as sRGB, whatever matrix, primaries and transfer they were stored with."""

from fractions import Fraction
from typing import Any

import av
from av.video.reformatter import Interpolation

from ..geometry.arrays import Picture

# Exact rounding gives the same bytes on every processor.
SCALING: Any = (
    Interpolation.BICUBIC
    | Interpolation.ACCURATE_RND
    | Interpolation.BITEXACT
    | Interpolation.FULL_CHR_H_INT
)
# As ITU-T H.273 numbers them.
UNTAGGED = 2
WIDE_PRIMARIES = (9, 11, 12)  # BT.2020, DCI P3 and Display P3
HDR_TRANSFERS = (16, 18)  # PQ and HLG
LARGEST_SD = (576, 1279)  # px, the short side and the long


def to_rgb(frame: av.VideoFrame, size: tuple[int, int], *, deep: bool = False) -> av.VideoFrame:
    """Return the frame at a size, as RGB or RGBA with its own primaries and transfer."""
    alpha = frame.format.has_palette or any(part.is_alpha for part in frame.format.components)
    layout = ("rgba64le" if alpha else "rgb48le") if deep else ("rgba" if alpha else "rgb24")
    short, long = sorted((frame.width, frame.height))
    high_definition = short > LARGEST_SD[0] or long > LARGEST_SD[1]
    untagged = frame.colorspace == UNTAGGED and frame.format.name.startswith(("yuv", "nv"))
    # JPEG's formats are BT.601 at any size.
    bt709 = untagged and high_definition and not frame.format.name.startswith("yuvj")
    matrix = "ITU709" if bt709 else None
    return frame.reformat(*size, layout, src_colorspace=matrix, interpolation=SCALING)


class SrgbConverter:
    """Converts one video's frames. FFmpeg takes seconds to tabulate a wide gamut, so it is kept."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._size = size
        self._graphs: dict[tuple[str, bool], av.filter.Graph] = {}

    def convert(self, frame: av.VideoFrame) -> Picture:
        hdr = frame.color_trc in HDR_TRANSFERS
        if not hdr and frame.color_primaries not in WIDE_PRIMARIES:
            return _pixels(to_rgb(frame, self._size))
        deep = to_rgb(frame, self._size, deep=True)
        deep.color_primaries, deep.color_trc = frame.color_primaries, frame.color_trc
        key = deep.format.name, hdr
        if key not in self._graphs:
            self._graphs[key] = self._graph(*key)
        self._graphs[key].vpush(deep)
        return _pixels(self._graphs[key].vpull())

    def _graph(self, layout: str, hdr: bool) -> av.filter.Graph:
        # An SDR curve is left alone, as it is for BT.709 video, so that greys keep their values.
        target = "out_primaries=bt709" + ":out_transfer=iec61966-2-1" * hdr
        graph, (width, height) = av.filter.Graph(), self._size
        graph.link_nodes(
            graph.add_buffer(
                width=width, height=height, format=av.VideoFormat(layout), time_base=Fraction(1)
            ),
            graph.add("scale", f"{target}:flags=accurate_rnd+bitexact:sws_dither=none"),
            graph.add("format", "rgba" if layout == "rgba64le" else "rgb24"),
            graph.add("buffersink"),
        ).configure()
        return graph


def _pixels(frame: av.VideoFrame) -> Any:
    return frame.to_ndarray()
