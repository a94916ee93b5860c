"""Declares `track:SUBJECT`, and `grid:SUBJECT`, the picture that prompts are read from."""

from collections.abc import Iterator
from pathlib import Path

from ..mask.prompts import SamSettings
from ..pipeline.project import Project, Subject
from ..plumbing.paths import View
from ..plumbing.step import Step
from ..track.settings import GridSettings, TrackSettings, revision_of


def raw_mask_path(view: View) -> Path:
    return view.folder / "raw.png"


def steps(project: Project) -> Iterator[Step]:
    for subject in project.subjects.values():
        yield Step(
            name=f"grid:{subject.name}",
            action="track.grid:write_grid",
            inputs={"source": subject.settings.source},
            settings=GridSettings(frame=subject.rigged[0]),
            outputs={"grid": _grid_path(subject)},
            by_default=False,
        )
        if sam := subject.settings.mask.sam:
            _check_prompts(project, subject, sam)
            yield _track_step(subject, sam)


def _grid_path(subject: Subject) -> Path:
    return subject.folder / "grid.png"


def _track_step(subject: Subject, sam: SamSettings) -> Step:
    inputs = {"source": subject.settings.source}
    if not sam.prompts:
        # The step then fails, but only after the picture that its message points to is drawn.
        inputs["grid"] = _grid_path(subject)
    if Path(sam.model).is_dir():
        inputs["model"] = Path(sam.model)
    return Step(
        name=f"track:{subject.name}",
        action="track.action:write_track",
        inputs=inputs,
        settings=TrackSettings(
            subject=subject.name,
            sam=sam,
            frames=subject.masked,
            width=subject.footage.width,
            height=subject.footage.height,
        ),
        outputs={
            "masks": [raw_mask_path(view) for view in subject.masked_views.values()],
            "polygons": subject.folder / "polygons.json",
            "report": subject.folder / "track.json",
        },
        exclusive=True,
        facts={"SAM's revision": revision_of(sam)},
    )


def _check_prompts(project: Project, subject: Subject, sam: SamSettings) -> None:
    footage = subject.footage
    place = ("subjects", subject.name, "mask", "sam", "prompts")
    boxed = set()
    for index, prompt in enumerate(sam.prompts):
        if prompt.frame >= footage.count:
            raise project.document.error(
                (*place, index, "frame"),
                f"frame {prompt.frame} is past the end. The frames are 0 to {footage.count - 1}",
            )
        corners = (prompt.box[:2], prompt.box[2:]) if prompt.box else ()
        points = {"box": corners, "include": prompt.include, "exclude": prompt.exclude}
        for key, (x, y) in ((name, point) for name, group in points.items() for point in group):
            if not (0 <= x <= footage.width and 0 <= y <= footage.height):
                raise project.document.error(
                    (*place, index, key),
                    f"[{x:g}, {y:g}] is outside the picture, which is {footage.width}x"
                    f"{footage.height} when upright. Points are [x, y] from the top left",
                )
        if prompt.box and prompt.frame in boxed:
            raise project.document.error(
                (*place, index, "box"),
                f"frame {prompt.frame} has two boxes. Keep one: each subject has its own",
            )
        if prompt.box:
            boxed.add(prompt.frame)
    if sam.prompts and not any(prompt.box or prompt.include for prompt in sam.prompts):
        raise project.document.error(
            place, "these prompts only exclude. Add a box around the subject, or an include point"
        )
