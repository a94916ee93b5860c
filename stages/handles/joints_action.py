"""Write one frame's joints.json, as that frame alone shows them."""

from functools import lru_cache
from pathlib import Path

from ..landmarks.detect import detect
from ..landmarks.sighting import Sighting
from ..landmarks.source import REPOSITORY, fetch_backbone
from ..mask.stored import read_mask
from ..plumbing.errors import InputError, Refusal
from ..plumbing.files import read_json, read_png, write_json, write_refusal
from ..plumbing.step import Job
from .find import check_area, find_joints
from .settings import JointSettings


def write_joints(job: Job[JointSettings]) -> None:
    """The `handles` step reports what is refused or doubted here, under the settled names."""
    settings, sighting = job.settings, None
    try:
        mask = read_mask(job.input("mask")) >= 128
        check_area(mask)
        if "model" in job.inputs and read_json(job.input("model"))["present"]:
            picture, weights = job.input("picture"), _backbone(settings.folder)
            contents = picture.read_bytes(), job.input("mask").read_bytes()
            sighting = _sighting(picture, job.input("mask"), weights, contents)
        anatomy = find_joints(
            mask, settings.plan, settings.facing, settings.override, sighting, settings.place
        )
    except Refusal as refusal:
        write_refusal(job.output("joints"), refusal)
        return
    write_json(job.output("joints"), anatomy.to_json())


@lru_cache(maxsize=1)
def _sighting(picture: Path, mask: Path, weights: Path, contents: tuple[bytes, bytes]) -> Sighting:
    """Kept while the files' contents stay, so that moving a joint costs no second look."""
    return detect(read_png(picture), read_mask(mask) >= 128, weights)


def _backbone(folder: Path | None) -> Path:
    if (weights := fetch_backbone(folder)) is None:
        raise InputError(
            f"The joint model, {REPOSITORY}, is no longer on this machine, and cannot be fetched.\n"
            "  Go online, or set joint_model in pipeline.yaml to a folder or to outline."
        )
    return weights
