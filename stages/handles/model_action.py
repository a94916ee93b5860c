"""Find or fetch the joint model once for the project, and write build/model.json."""

from ..landmarks.source import REPOSITORY, REVISION, fetch_backbone
from ..plumbing.files import write_json
from ..plumbing.step import Job
from .settings import ModelSettings


def write_model(job: Job[ModelSettings]) -> None:
    present = fetch_backbone(job.settings.folder) is not None
    if not present:
        job.provisional = True
        job.warn(
            f"The joint model, {REPOSITORY}, could not be downloaded, so joints come from the "
            "outline alone, and are less often right. They are found again once it is there. "
            "Without a network, set joint_model in pipeline.yaml to its folder, or to outline."
        )
    write_json(job.output("model"), {"name": REPOSITORY, "revision": REVISION, "present": present})
