"""A measure of each rigged frame, then the proof's two files."""

from collections.abc import Iterable

from ..film.layout import TRACE_PATH
from ..fit.paths import overlay_path, report_path
from ..pipeline.project import Project, Subject
from ..plumbing.paths import View
from ..plumbing.step import Step
from ..proof.paths import PAGE_PATH, TESTS_PATH, measure_path, plate_paths
from ..proof.settings import FitName, MeasureSettings, PageSettings
from ..review.settings import review_path
from .heat import rig_files


def steps(project: Project) -> Iterable[Step]:
    subjects = project.subjects.values()
    for subject in subjects:
        for view, neighbour in zip(subject.views, [None, *subject.views], strict=False):
            yield _measure_step(subject, view, neighbour)
    views = [view for subject in subjects for view in subject.views]
    measures = [measure_path(view) for view in views]
    yield Step(
        name="proof:tests",
        action="proof.report:write_tests",
        inputs={"measures": measures},
        outputs={"tests": TESTS_PATH},
    )
    fits = [
        FitName(subject=subject.name, name=name, overlaid=settings.source is None)
        for subject in subjects
        for name, settings in subject.settings.fit.items()
    ]
    yield Step(
        name="proof:page",
        action="proof.page.action:write_page",
        inputs={
            "measures": measures,
            "heat": [view.heat_path for view in views],
            "fits": [report_path(fit.subject, fit.name) for fit in fits],
            "overlays": [overlay_path(fit.subject, fit.name) for fit in fits if fit.overlaid],
        },
        optional={f"review:{name}": review_path(name) for name in project.subjects}
        | ({"trace": TRACE_PATH} if project.settings.film else {}),
        outputs={"page": PAGE_PATH},
        settings=PageSettings(fits=tuple(fits), film=project.settings.film is not None),
    )


def _measure_step(subject: Subject, view: View, neighbour: View | None) -> Step:
    inputs = {
        **rig_files(view),
        "layers": view.layers_path,
        "puppet": view.puppet_path,
        "renames": view.renames_path,
    }
    if neighbour:
        inputs |= {
            "neighbour_mesh": neighbour.mesh_path,
            "neighbour_handles": neighbour.handles_path,
            "neighbour_weights": neighbour.weights_path,
            "neighbour_puppet": neighbour.puppet_path,
            "neighbour_layers": neighbour.layers_path,
        }
    return Step(
        name=view.task("measure"),
        action="proof.action:write_measure",
        inputs=inputs,
        outputs={"measure": measure_path(view), "plates": plate_paths(view)},
        settings=MeasureSettings(
            subject=subject.name,
            frame=view.frame,
            neighbour=neighbour.frame if neighbour else None,
        ),
    )
