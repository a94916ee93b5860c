"""A blocky animal, and small pictures and videos of it to feed to decoding and masking."""

from fractions import Fraction

import av
import numpy as np
from PIL import Image

HEIGHT, WIDTH = SHAPE = (120, 160)
FUR, GRASS = (200, 120, 60), (40, 150, 70)
BLOCKS = ((30, 36, 110, 70), (100, 20, 128, 48), (34, 70, 44, 108), (92, 70, 102, 108))


def animal(shift=0):
    """A body, a head and two legs. It has no symmetry, so a flip or a turn shows."""
    mask = np.zeros(SHAPE, bool)
    for left, top, right, bottom in BLOCKS:
        mask[top:bottom, left + shift : right + shift] = True
    return mask


def paint(mask, backdrop=GRASS):
    return np.where(mask[..., None], FUR, backdrop).astype(np.uint8)


def grey(mask, value=255):
    return (mask * value).astype(np.uint8)


def cutout(mask):
    return np.dstack([paint(mask), grey(mask)])


def save(path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    (pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)).save(path, **options)
    return path


def iou(one, other):
    return (one & other).sum() / (one | other).sum()


def write_video(path, pictures, codec="libx264", pixels="yuv420p", *, ticks=None, **options):
    """Write at 10 fps, or at `ticks` hundredths of a second. `prepare(stream)` may adjust it."""
    with av.open(str(path), "w", options=options.get("muxer")) as container:
        stream = container.add_stream(codec, 10, options=options.get("encoder"))
        stream.height, stream.width = pictures[0].shape[:2]
        stream.pix_fmt = pixels
        stream.codec_context.time_base = Fraction(1, 100 if ticks else 10)
        options.get("prepare", id)(stream)
        for picture, tick in zip(pictures, ticks or range(len(pictures)), strict=True):
            frame = av.VideoFrame.from_ndarray(
                picture, "rgba" if picture.shape[2] == 4 else "rgb24"
            )
            frame.pts = tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
