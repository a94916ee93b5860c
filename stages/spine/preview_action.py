"""Write the page that plays a skeleton in the official web player."""

from rigc.pages.preview import preview

from ..plumbing.step import Job


def write_preview(job: Job[None]) -> None:
    preview(job.input("skeleton"), job.output("page"))
