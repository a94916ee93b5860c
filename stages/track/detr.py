"""DETR with a ResNet-50 (Carion et al., 2020): boxes round the people and animals in a picture.

Transformers' own class needs timm for these weights, and takes longer to import than this to run.
"""

import math
from collections.abc import Iterator

import cv2
import numpy as np
import torch
from huggingface_hub import hf_hub_download
from huggingface_hub.utils import httpx
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from ..geometry.arrays import Picture
from ..plumbing.errors import InputError
from .glimpse import DEVIATION, MEAN
from .settings import DETECTOR, REVISIONS
from .spotted import Spotted

AREA = 448**2  # px that a picture is scaled to
BLOCKS, LAYERS, HEADS, WIDTH = (3, 4, 6, 3), 6, 8, 256
# COCO's categories by body. An animal that COCO lacks, such as a camel, is split among several,
# so their chances are summed.
CATEGORIES = {"biped": [1, 88], "bird": [16], "quadruped": list(range(17, 26))}
HOOVES, PAWS = [19, 20, 21, 24, 25], [17, 18, 23]
SURE = 0.7
BACKBONE = "backbone.conv_encoder.model"


class Detector:
    def __init__(self) -> None:
        try:
            path = hf_hub_download(DETECTOR, "model.safetensors", revision=REVISIONS[DETECTOR])
        except (OSError, httpx.HTTPError) as error:
            raise InputError(
                f"The model that finds subjects, {DETECTOR}, could not be downloaded: "
                f"{str(error).splitlines()[0]}\n"
                "  Check the connection, or say where the subject is with --box."
            ) from None
        self.weights = {name.removeprefix("model."): each for name, each in load_file(path).items()}

    @torch.inference_mode()
    def __call__(self, picture: Picture) -> list[Spotted]:
        """Return the creatures in an RGB picture, likeliest first."""
        height, width = picture.shape[:2]
        zoom = math.sqrt(AREA / (width * height))
        size = max(round(width * zoom), 32), max(round(height * zoom), 32)
        scaled = cv2.resize(
            picture, size, None, 0, 0, cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
        )
        pixels = torch.from_numpy(((scaled / 255 - MEAN) / DEVIATION).astype(np.float32))
        answers = self._transformer(self._resnet(pixels[None].permute(0, 3, 1, 2)))
        chances = self._linear(answers, "class_labels_classifier").softmax(1).numpy()
        for layer in range(2):
            answers = self._linear(answers, f"bbox_predictor.layers.{layer}").relu()
        boxes = self._linear(answers, "bbox_predictor.layers.2").sigmoid().numpy()
        return sorted(_creatures(chances, boxes, (width, height)), key=lambda each: -each.chance)

    def _resnet(self, grid: Tensor) -> Tensor:
        grid = self._convolve(grid, f"{BACKBONE}.conv1", f"{BACKBONE}.bn1", 2).relu_()
        grid = functional.max_pool2d(grid, 3, 2, 1)
        for stage, count in enumerate(BLOCKS, 1):
            for block in range(count):
                name = f"{BACKBONE}.layer{stage}.{block}"
                stride = 2 if stage > 1 and not block else 1
                change = self._convolve(grid, f"{name}.conv1", f"{name}.bn1").relu_()
                change = self._convolve(change, f"{name}.conv2", f"{name}.bn2", stride).relu_()
                change = self._convolve(change, f"{name}.conv3", f"{name}.bn3")
                if not block:
                    name += ".downsample"
                    grid = self._convolve(grid, f"{name}.0", f"{name}.1", stride)
                grid = change.add_(grid).relu_()
        return functional.conv2d(grid, *self._affine("input_projection"))[0]

    def _transformer(self, grid: Tensor) -> Tensor:
        cells, places = grid.flatten(1).T, _sine_places(*grid.shape[1:])
        for layer in range(LAYERS):
            name = f"encoder.layers.{layer}"
            cells = self._attend(f"{name}.self_attn", cells, places, cells, places)
            cells = self._feed(name, cells)
        queries = self.weights["query_position_embeddings.weight"]
        answers = torch.zeros_like(queries)
        for layer in range(LAYERS):
            name = f"decoder.layers.{layer}"
            answers = self._attend(f"{name}.self_attn", answers, queries, answers, queries)
            answers = self._attend(f"{name}.encoder_attn", answers, queries, cells, places)
            answers = self._feed(name, answers)
        return self._normalise(answers, "decoder.layernorm")

    def _attend(
        self, name: str, tokens: Tensor, places: Tensor, others: Tensor, other_places: Tensor
    ) -> Tensor:
        inputs = {"q": tokens + places, "k": others + other_places, "v": others}
        heads = (
            self._linear(each, f"{name}.{role}_proj").unflatten(1, (HEADS, -1)).transpose(0, 1)
            for role, each in inputs.items()
        )
        mixed = functional.scaled_dot_product_attention(*heads).transpose(0, 1).flatten(1)
        change = self._linear(mixed, f"{name}.out_proj")
        return self._normalise(tokens + change, f"{name}_layer_norm")

    def _feed(self, name: str, tokens: Tensor) -> Tensor:
        change = self._linear(self._linear(tokens, f"{name}.fc1").relu_(), f"{name}.fc2")
        return self._normalise(tokens + change, f"{name}.final_layer_norm")

    def _convolve(self, grid: Tensor, name: str, norm: str, stride: int = 1) -> Tensor:
        kernel = self.weights[f"{name}.weight"]
        grid = functional.conv2d(grid, kernel, None, stride, kernel.shape[-1] // 2)
        moments = (self.weights[f"{norm}.running_{each}"] for each in ("mean", "var"))
        return functional.batch_norm(grid, *moments, *self._affine(norm))

    def _linear(self, tokens: Tensor, name: str) -> Tensor:
        return functional.linear(tokens, *self._affine(name))

    def _normalise(self, tokens: Tensor, name: str) -> Tensor:
        return functional.layer_norm(tokens, (WIDTH,), *self._affine(name))

    def _affine(self, name: str) -> tuple[Tensor, Tensor]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]


def _sine_places(rows: int, columns: int) -> Tensor:
    """Return each cell's code for its row and then its column: (rows * columns, WIDTH)."""
    turns = (np.indices((rows, columns)).reshape(2, -1).T + 1) / (rows, columns)
    angles = 2 * np.pi * turns[..., None] / 10_000 ** np.linspace(0, 1, WIDTH // 4, endpoint=False)
    codes = np.stack([np.sin(angles), np.cos(angles)], axis=-1)
    return torch.from_numpy(codes.reshape(-1, WIDTH).astype(np.float32))


def _creatures(chances: np.ndarray, boxes: np.ndarray, size: tuple[int, int]) -> Iterator[Spotted]:
    for row, (x, y, width, height) in zip(chances, boxes, strict=True):
        bodies = {body: float(row[categories].sum()) for body, categories in CATEGORIES.items()}
        if sum(bodies.values()) >= SURE:
            shares = np.clip([x - width / 2, y - height / 2, x + width / 2, y + height / 2], 0, 1)
            hoofed = (1 + row[HOOVES].sum() - row[PAWS].sum()) / 2
            yield Spotted(tuple((shares * (size * 2)).tolist()), bodies, float(hoofed))
