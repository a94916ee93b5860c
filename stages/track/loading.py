"""Fetches SAM's weights and puts them on a device."""

import torch
from transformers import Sam2VideoConfig, Sam2VideoModel
from transformers.utils import logging

from ..mask.prompts import SamSettings
from ..plumbing.errors import InputError
from .glimpse import EFFORTS
from .int8 import has_int8
from .network import Network
from .settings import revision_of

# Other models' configurations would be read without complaint, and leave random weights.
MODEL_TYPE = "sam2_video"


def load_network(settings: SamSettings) -> Network:
    effort, device = EFFORTS[settings.quality], choose_device(settings.device)
    model = load_model(settings.model, revision_of(settings)).to(device).eval()
    network = Network(model, effort, effort.approximate and _has_bfloat16(device))
    if effort.approximate and device.type == "cpu" and not network.half_precision:
        network.economise(has_int8())
    return network


def choose_device(name: str) -> torch.device:
    present = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    present += ["mps"] * torch.backends.mps.is_available() + ["cpu"]
    wanted = {"auto": present[0], "cuda": "cuda:0"}.get(name, name)
    if wanted not in present:
        raise InputError(
            f"pipeline.yaml: mask.sam.device is {name}, but torch finds only "
            f"{', '.join(present)}. Name one of those, or write auto."
        )
    return torch.device(wanted)


def _has_bfloat16(device: torch.device) -> bool:
    """Whether the device computes in it: emulated, it is slower than full precision."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def load_model(name: str, revision: str) -> Sam2VideoModel:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        stored, _ = Sam2VideoConfig.get_config_dict(name, revision=revision)
        if stored.get("model_type") != MODEL_TYPE:
            raise ValueError("it is not a SAM 2 video model")
        return Sam2VideoModel.from_pretrained(name, revision=revision, dtype=torch.float32)
    except (OSError, ValueError) as error:
        raise InputError(
            f'The SAM model "{name}" could not be loaded: {str(error).splitlines()[0]}\n'
            "  Check the connection, or set mask.sam.model in pipeline.yaml to a hub name such as "
            f"{SamSettings().model}, or to a folder that holds its config.json and weights."
        ) from None
