"""Write the page that plays a subject's clips."""

from ..plumbing.step import Job
from .preview.page import preview_page


def write_preview(job: Job[None]) -> None:
    folder = job.input("skeleton")
    page = preview_page(folder.parent.name, folder)
    job.output("page").write_text(page, encoding="utf-8", newline="\n")
