"""SAM 2.1's modules, driven one frame at a time.

Transformers' own video session keeps every frame and is tied to one window of 1024 px.
"""

import copy
import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from transformers import Sam2VideoModel
from transformers.models.sam2_video.modeling_sam2_video import get_1d_sine_pe

from ..geometry.arrays import Picture, Points
from .glimpse import DEVIATION, MEAN, NATIVE_SIDE, Effort, Glimpse, Memory, Recall
from .int8 import quantise
from .lean import PooledAttention, streamline

NO_POINT = -1
ABSENT_LOGIT = -1024.0


@dataclass(frozen=True)
class Features:
    fine: list[Tensor]  # (1, channels, side / 4, side / 4), and the same at an eighth
    coarse: Tensor  # (1, 256, side / 16, side / 16)
    places: Tensor  # (cells, 1, 256)


class Network:
    def __init__(self, model: Sam2VideoModel, effort: Effort, half_precision: bool) -> None:
        self.model, self.effort, self.half_precision = model, effort, half_precision
        self.device = model.device
        self.rough_encoder = model.vision_encoder  # for views under SAM's native size

    def economise(self, int8: bool) -> None:
        """Trade a little accuracy for speed on a processor. A prompted frame loses none."""
        model = self.model
        if int8:
            self.rough_encoder = copy.deepcopy(model.vision_encoder)
            streamline(self.rough_encoder)
            quantise(self.rough_encoder)
            quantise(model.memory_attention)
        streamline(model.vision_encoder)
        if model.config.memory_attention_num_attention_heads == 1:
            for layer in model.memory_attention.layers:
                layer.cross_attn_image = PooledAttention(layer.cross_attn_image)

    def between_blocks(self, call: Callable[[], None]) -> None:
        """Have a look at the native size call this as it goes, which may pause or end it."""
        for block in self.model.vision_encoder.backbone.blocks:
            block.register_forward_pre_hook(lambda *_: call())

    @torch.inference_mode()
    def look(self, view: Picture) -> Features:
        pixels = (self._tensor(view) / 255 - self._tensor(MEAN)) / self._tensor(DEVIATION)
        encoder = self.rough_encoder if len(view) < NATIVE_SIDE else self.model.vision_encoder
        decoder = self.model.mask_decoder
        with self._precision():
            levels = encoder(pixels.permute(2, 0, 1)[None], return_dict=True)
            quarter, eighth, coarse = levels.fpn_hidden_states
            fine = [decoder.conv_s0(quarter).float(), decoder.conv_s1(eighth).float()]
        return Features(fine, coarse.float(), _tokens(levels.fpn_position_encoding[-1].float()))

    @torch.inference_mode()
    def propose(self, features: Features, points: Points, labels: Sequence[int]) -> list[Glimpse]:
        unconditioned = features.coarse + self.model.no_memory_embedding.view(1, -1, 1, 1)
        return self._decode(unconditioned, features.fine, points, labels)

    @torch.inference_mode()
    def follow(self, features: Features, recall: Recall) -> Glimpse:
        conditioned = self._condition(features, recall)
        return self._decode(conditioned, features.fine, np.zeros((1, 2)), [NO_POINT])[0]

    @torch.inference_mode()
    def remember(self, features: Features, glimpse: Glimpse, prompted: bool) -> Memory:
        model, config = self.model, self.model.config
        logits = self._tensor(glimpse.logits)[None, None]
        logits = functional.interpolate(logits, (self.effort.side,) * 2, mode="bilinear")
        mask = (logits > 0).float() if prompted else logits.sigmoid()
        mask = mask * config.sigmoid_scale_for_mem_enc + config.sigmoid_bias_for_mem_enc
        with self._precision():
            encoded, _ = model.memory_encoder(features.coarse, mask)
        cells = encoded[0].float()
        if not glimpse.present and model.occlusion_spatial_embedding_parameter is not None:
            cells = cells + model.occlusion_spatial_embedding_parameter.view(-1, 1, 1)
        return Memory(_array(cells).astype(np.float16), glimpse.pointer)

    def _decode(
        self, coarse: Tensor, fine: list[Tensor], points: Points, labels: Sequence[int]
    ) -> list[Glimpse]:
        model = self.model
        # The encoder reads its grid from an attribute, and takes pixels of its native square.
        model.prompt_encoder.image_embedding_size = coarse.shape[2:]
        sparse, dense = model.prompt_encoder(
            input_points=self._tensor(points * model.image_size - 0.5)[None, None],
            input_labels=self._tensor(labels).int()[None, None],
            input_boxes=None,
            input_masks=None,
        )
        masks, qualities, tokens, presence = model.mask_decoder(
            image_embeddings=coarse,
            image_positional_embeddings=model.get_image_wide_positional_embeddings(),
            sparse_prompt_embeddings=sparse,
            dense_prompt_embeddings=dense,
            multimask_output=len(labels) <= model.config.multimask_max_pt_num,
            high_resolution_features=fine,
        )
        if presence.item() <= 0:
            absent = np.full(masks.shape[-2:], ABSENT_LOGIT, np.float32)
            return [Glimpse(absent, False, _array(model.no_object_pointer[0]))]
        pointers = model.object_pointer_proj(tokens[0, 0])
        order = qualities[0, 0].argsort(descending=True).tolist()
        return [Glimpse(_array(masks[0, 0, i]), True, _array(pointers[i])) for i in order]

    def _condition(self, features: Features, recall: Recall) -> Tensor:
        """Return the frame's features, having attended to what is remembered of the subject."""
        model, queries = self.model, _tokens(features.coarse)
        # The model marks a prompted frame with the last of its codes for age.
        ages = model.memory_temporal_positional_encoding
        recent = recall.recent[: self.effort.recent_frames]
        frames = [(ages[-1], recall.prompted), *zip(ages, recent, strict=False)]
        pointers, pointer_places = self._pointers(recall)
        # The rotary positions, x and y for each cell, are built for the native size only.
        cells = np.indices(features.coarse.shape[2:])[::-1]
        model.memory_attention.position_ids = self._tensor(cells).flatten(1).T
        memories = [self._tensor(memory.features)[None] for _, memory in frames]
        place = model.memory_encoder.position_encoding(memories[0].shape, self.device, torch.float)
        places = [_tokens(place) + age for age, _ in frames]
        with self._precision():
            attended = model.memory_attention(
                current_vision_features=queries,
                current_vision_position_embeddings=features.places,
                memory=torch.cat([*map(_tokens, memories), pointers]),
                memory_posision_embeddings=torch.cat([*places, pointer_places]),
                num_object_pointer_tokens=len(pointers),
            )
        return _grid(attended.float().view(queries.shape))

    def _pointers(self, recall: Recall) -> tuple[Tensor, Tensor]:
        """Return each frame's summary of the subject, cut into tokens, and codes for its age."""
        model = self.model
        pointers = self._tensor([memory.pointer for memory in (recall.prompted, *recall.recent)])
        ages = self._tensor([recall.prompted_age, *range(1, len(recall.recent) + 1)])
        oldest = model.config.max_object_pointers_in_encoder - 1
        codes = get_1d_sine_pe(ages / oldest, dim=model.hidden_dim)
        places = model.temporal_positional_encoding_projection_layer(codes)
        places = places.repeat_interleave(model.hidden_dim // model.mem_dim, dim=0)
        return pointers.view(-1, 1, model.mem_dim), places[:, None]

    def _precision(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.half_precision)

    def _tensor(self, values: Any) -> Tensor:
        return torch.from_numpy(np.array(values, np.float32)).to(self.device)


def _tokens(grid: Tensor) -> Tensor:
    return grid.flatten(2).permute(2, 0, 1)


def _grid(tokens: Tensor) -> Tensor:
    side = math.isqrt(len(tokens))
    return tokens.permute(1, 2, 0).reshape(1, -1, side, side)


def _array(tensor: Tensor) -> Any:
    return tensor.detach().cpu().numpy()
