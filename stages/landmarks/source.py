"""Where the backbone's weights are: a local folder, the hub's cache, or the hub. No numerics."""

from pathlib import Path

from huggingface_hub import (
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
from huggingface_hub.utils import httpx

from ..plumbing.errors import InputError

REPOSITORY = "facebook/dinov2-small"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
FILE = "model.safetensors"
PATIENCE = 5  # s, for the hub's first answer


def stored_backbone(folder: Path | None = None) -> Path | None:
    """Return the weights' file if it is on this machine, without touching the network.

    A `folder` that lacks the file is an InputError.
    """
    if folder is None:
        cached = try_to_load_from_cache(REPOSITORY, FILE, revision=REVISION)
        return Path(cached) if isinstance(cached, str) else None
    if not (folder / FILE).is_file():
        raise InputError(
            f"{folder}: this folder for the joint model has no {FILE}.\n"
            f"  Put that file of {REPOSITORY} there, or name no folder to have it downloaded."
        )
    return folder / FILE


def fetch_backbone(folder: Path | None = None) -> Path | None:
    """Return the weights' file, downloading it (88 MB) with a progress bar if need be.

    Returns None when the hub cannot be reached or does not deliver it.
    """
    if stored := stored_backbone(folder):
        return stored
    try:
        # The download alone would retry for half a minute before it gave up.
        get_hf_file_metadata(hf_hub_url(REPOSITORY, FILE, revision=REVISION), timeout=PATIENCE)
        return Path(hf_hub_download(REPOSITORY, FILE, revision=REVISION))
    except (OSError, httpx.HTTPError):
        return None
