"""The installed versions of the libraries that an action imports."""

import importlib.metadata
import re
from functools import cache

from .code import imported_packages

# The distributions behind an import, where they are not just the one of the same name.
DISTRIBUTIONS = {
    "cv2": ("opencv-python-headless", "opencv-python", "opencv-contrib-python"),
    "numba": ("numba", "llvmlite"),
    "pi_heif": ("pi-heif",),
    "PIL": ("pillow",),
    "resvg_py": ("resvg-py",),
    "skimage": ("scikit-image",),
}
# These read settings, fetch files or draw progress: no version of theirs changes an output.
INERT = {"filelock", "huggingface_hub", "pydantic", "pydantic_core", "rich", "tqdm", "yaml"}


@cache
def library_versions(action: str) -> dict[str, str]:
    """By distribution. One that is not installed is left out."""
    packages = imported_packages(action) - INERT
    names = sorted({name for p in packages for name in DISTRIBUTIONS.get(p, (p,))})
    return {name: version for name in names if (version := _version(name))}


@cache
def _version(distribution: str) -> str | None:
    try:
        found = importlib.metadata.distribution(distribution)
    except importlib.metadata.PackageNotFoundError:
        return None
    # `found.version` parses the whole of each README, which every run would wait for.
    line = re.search(r"^Version: (\S+)", found.read_text("METADATA") or "", re.MULTILINE)
    return line[1] if line else found.version
