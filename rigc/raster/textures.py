"""Atlas pages as pixels."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..atlas import read_atlas
from ..errors import RigcError, show
from ..files import is_file
from ..lanes import BLOCK
from ..pictures import read_picture
from ..png import read_png_header
from .kernels import SMALL, ink_map

MAX_ATLAS_PIXELS = 1 << 28  # 1 GiB, decoded


class Texture:
    """8-bit RGBA pixels, (height, width, 4)."""

    def __init__(
        self, pixels: NDArray[np.uint8], premultiplied: bool = False, nearest: bool = False
    ) -> None:
        if pixels.dtype != np.uint8 or pixels.shape[2:] != (4,) or not pixels.size:
            raise ValueError(f"a texture is uint8 (h, w, 4), not {pixels.dtype} {pixels.shape}")
        height, width = pixels.shape[:2]
        # Texels are read a block at a time, so the last ones need something after them.
        self.texels = np.zeros(((height + SMALL) * width + BLOCK, 4), np.uint8)
        self.pixels = self.texels[: height * width].reshape(pixels.shape)
        self.pixels[...] = pixels
        packed = self.pixels.view("<u4")[..., 0]
        # With premultiplied alpha, a transparent texel that has colour adds light.
        self.inked = ink_map(packed if premultiplied else packed >> 24)
        self.size, self.premultiplied = (width, height), bool(premultiplied)
        self.nearest = bool(nearest)


class Textures(Mapping[str, Texture]):
    """An atlas's pages by name, each read when it is first drawn."""

    def __init__(self, atlas: str | Path) -> None:
        self._atlas = Path(atlas)
        self._pages = {page.name: page for page in read_atlas(self._atlas).pages}
        self._loaded: dict[str, Texture] = {}
        self._pixels = 0

    def __getitem__(self, name: str) -> Texture:
        if name not in self._loaded:
            self._loaded[name] = self._load(name, self._pages[name].pma)
        return self._loaded[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._pages)

    def __len__(self) -> int:
        return len(self._pages)

    def _load(self, name: str, premultiplied: bool) -> Texture:
        path = self._atlas.parent / name
        if not is_file(path):
            raise RigcError(
                f"{self._atlas}: the page {show(name)} is not at {path}. Put it there, or build "
                "again with --copy-images."
            )
        header = read_png_header(path)
        self._pixels += header.width * header.height
        if self._pixels > MAX_ATLAS_PIXELS:
            raise RigcError(
                f"{self._atlas}: the pages hold over {MAX_ATLAS_PIXELS:,} pixels. Scale them down."
            )
        return Texture(read_picture(path), premultiplied, self._pages[name].nearest)
