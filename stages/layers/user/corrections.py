"""A frame's layers, with a person's art, regions, depths and repainted layers in place."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...decode.art.artwork import ArtLayer, Unlayerable
from ...decode.art.reading import read_artwork
from ...decode.stills import read_still
from ...geometry.arrays import Mask, Picture
from ...geometry.rasters import crop
from ...mask.pictures import read_mask_picture
from ...mask.rings import fill_rings
from ...mask.stored import SOLID
from ...model.anatomy import Anatomy
from ...model.layer import Layer
from ...model.plan import TRUNK_LAYER
from ...plumbing.errors import InputError
from ..settings import FrameLayerSettings
from ..stored import is_layers_folder, read_layers
from .art import layers_of_art
from .stack import layer_of, restacked, shaded_copy

_FAR = 1e6  # px; OpenCV draws with 32-bit coordinates
_OVER_PARENT = 0.5  # the depth of a chain that is repainted and has none

# `make_layers`, given a picture, its mask, and the keywords `regions` and `depths`
Maker = Callable[..., list[Layer]]


@dataclass(frozen=True, eq=False)
class CorrectedFrame:
    picture: Picture  # RGBA
    mask: NDArray[np.uint8]
    anatomy: Anatomy | None
    settings: FrameLayerSettings
    warn: Callable[[str], None]

    def layers(self, make: Maker) -> list[Layer]:
        """Return the layers from back to front."""
        entries = {name: e for name, e in self.settings.layers.items() if self._has(name)}
        regions = {n: self._region(n, e.region) for n, e in entries.items() if e.region is not None}
        depths = {name: entry.depth for name, entry in entries.items() if entry.depth is not None}
        for name in (name for name, entry in entries.items() if entry.image):
            chain = self.anatomy.plan.chains.get(name) if self.anatomy else None
            if chain and chain.depth is None:
                depths.setdefault(name, _OVER_PARENT)
        art = self._art()
        if art and self.anatomy:

            def cut(cutout: Picture, spared: Mapping[str, Mask]) -> list[Layer]:
                return make(cutout, cutout[..., 3], regions={**regions, **spared}, depths=depths)

            layers, doubts = layers_of_art(art, self.anatomy, self._shape, cut)
            for doubt in doubts:
                self.warn(f"{doubt} under {self.settings.place}.")
        else:
            layers = make(self.picture, self.mask, regions=regions, depths=depths)
        images = {name: entry.image for name, entry in entries.items() if entry.image}
        if not images and not (art and depths):
            return layers
        layers = [replace(layer, depth=depths.get(layer.name, layer.depth)) for layer in layers]
        return restacked(self._repainted({layer.name: layer for layer in layers}, images, depths))

    @property
    def _shape(self) -> tuple[int, int]:
        return self.mask.shape[0], self.mask.shape[1]

    def _has(self, name: str) -> bool:
        """Say whether this frame has such a part, and warn if not."""
        anatomy = self.anatomy
        if name == TRUNK_LAYER or anatomy is None:
            return name == TRUNK_LAYER
        if anatomy.skeleton.chain(name) or anatomy.roles.get(name) == "merged":
            return True
        chain = anatomy.plan.chains.get(name)
        fix = f"Place {chain.tip} under joints" if chain else "Remove it"
        self.warn(
            f"{self.settings.place}.layers.{name} is unused: there is no such limb here. {fix}."
        )
        return False

    def _region(self, name: str, region: Path | tuple[tuple[float, float], ...]) -> Mask:
        if isinstance(region, Path):
            pixels = read_mask_picture(region, self._shape, None) >= SOLID
        else:
            pixels = fill_rings([np.clip(region, -_FAR, _FAR).tolist()], self._shape)
        if not (pixels & (self.mask >= SOLID)).any():
            raise InputError(
                f"pipeline.yaml: {self.settings.place}.layers.{name}.region covers none of the "
                "subject.\n  Draw it over the subject, in frame pixels."
            )
        return pixels

    def _art(self) -> tuple[ArtLayer, ...]:
        path, is_source = self.settings.art, self.settings.art_is_source
        if path is None:
            return ()
        if not is_source and is_layers_folder(path):
            return tuple(ArtLayer((e.name,), e.image, e.corner) for e in read_layers(path))
        try:
            artwork = read_artwork(path)
        except Unlayerable as reason:
            problem = f"{path.as_posix()} cannot be used as layers: {reason}."
            if not is_source:
                raise InputError(f"{problem}\n  Merge that layer into plain pixels.") from None
            self.warn(f"{problem} Merge that layer into plain pixels, or set layered: false.")
            return ()
        if (artwork.height, artwork.width) != self._shape:
            raise InputError(
                f"{path.as_posix()} is {artwork.width}x{artwork.height}, but the frame is "
                f"{self._shape[1]}x{self._shape[0]}.\n"
                f"  Start from {self.settings.folder}/layers.psd, and keep its canvas."
            )
        if not is_source:
            return artwork.layers
        return self._masked(artwork.layers) if len(artwork.layers) > 1 else ()

    def _masked(self, art: tuple[ArtLayer, ...]) -> tuple[ArtLayer, ...]:
        """Take from a source's layers what the mask takes from its picture."""
        kept = np.minimum(self.mask / np.maximum(self.picture[..., 3], 1), 1).astype(np.float32)
        faded = (each.faded(crop(kept, *each.corner, *each.image.shape[1::-1])) for each in art)
        return tuple(each.trimmed() for each in faded if each.image[..., 3].any())

    def _repainted(
        self, layers: dict[str, Layer], images: Mapping[str, Path], depths: Mapping[str, float]
    ) -> list[Layer]:
        for name, path in images.items():
            old = layers.get(name)
            if old is None and not (self.anatomy and self.anatomy.skeleton.chain(name)):
                continue
            chain, depth = (old.chain, old.depth) if old else (name, depths.get(name, _OVER_PARENT))
            new = layer_of(name, chain, [self._painting(name, path, old)], depth)
            layers[name] = replace(new, copy_of=old.copy_of if old else None)
            for twin in list(layers.values()):
                if twin.copy_of == name and twin.name not in images:
                    layers[twin.name] = shaded_copy(new, twin.name, twin.depth)
        return list(layers.values())

    def _painting(self, name: str, path: Path, old: Layer | None) -> ArtLayer:
        image = read_still(path)
        corners = ({old.image.shape[:2]: old.corner} if old else {}) | {self._shape: (0, 0)}
        if image.shape[2] != 4 or (image[..., 3] < SOLID).all():
            problem = "has no transparency" if image.shape[2] != 4 else "is blank"
            raise InputError(
                f"{path.as_posix()} {problem}.\n  Save {name} alone on a transparent background."
            )
        if image.shape[:2] not in corners:
            sizes = " or ".join(f"{width}x{height}" for height, width in corners)
            raise InputError(
                f"{path.as_posix()} is {image.shape[1]}x{image.shape[0]}, so its place is unknown."
                f"\n  Make it {sizes}: the size of {name} as it is cut now, or of the frame. "
                f"Exporting that layer of {self.settings.folder}/layers.psd gives the frame's."
            )
        return ArtLayer((name,), image, corners[image.shape[:2]]).trimmed()
