"""Declares `probe:SUBJECT` and `decode:SUBJECT`."""

from collections.abc import Iterator

from ..decode.settings import DecodeSettings, ProbeSettings
from ..pipeline.project import Project, source_path
from ..pipeline.settings import SubjectSettings
from ..plumbing.step import Step


def probe_step(name: str, settings: SubjectSettings) -> Step:
    """Count and time a subject's frames. The rest of the build is planned from the result."""
    return Step(
        name=f"probe:{name}",
        action="decode.action:write_source",
        inputs={"source": settings.source},
        settings=ProbeSettings(fps=settings.fps, layered=bool(settings.layered)),
        outputs={"source": source_path(name)},
    )


def steps(project: Project) -> Iterator[Step]:
    for subject in project.subjects.values():
        mask = subject.settings.mask
        needs_alpha = mask.kind == "alpha" and any(f not in mask.replace for f in subject.masked)
        yield Step(
            name=f"decode:{subject.name}",
            action="decode.action:write_pictures",
            inputs={"source": subject.settings.source},
            settings=DecodeSettings(
                subject=subject.name,
                frames=subject.masked,
                needs_alpha=needs_alpha,
                layered=bool(subject.settings.layered),
            ),
            outputs={"pictures": [view.picture_path for view in subject.masked_views.values()]},
        )
