"""The steps that turn a subject's puppets into Spine skeletons, and check and show them."""

from collections.abc import Iterator

from ..fit.paths import motion_path
from ..pipeline.project import Project, Subject
from ..plumbing.paths import frame_label
from ..plumbing.step import Step
from ..poses.settings import Manner
from ..spine.paths import skeleton_folder
from ..spine.settings import FLIP_BOOK, SetSettings, SpineSettings
from .clip_checks import check_clips


def steps(project: Project) -> Iterator[Step]:
    for subject in project.subjects.values():
        _check_views(project, subject)
        _check_clip_names(project, subject)
        check_clips(project, subject)
        _check_skin_names(project, subject)
        skeleton = {"skeleton": skeleton_folder(subject.name)}
        yield _spine_step(subject)
        yield from _view_set_steps(subject)
        yield Step(
            name=f"validate:{subject.name}",
            action="spine.validate_action:write_validation",
            inputs=skeleton,
            outputs={"report": subject.folder / "validate.json"},
        )
        yield Step(
            name=f"preview:{subject.name}",
            action="spine.preview_action:write_preview",
            inputs=skeleton,
            outputs={"page": subject.folder / "preview.html"},
            by_default=False,
        )


def _spine_step(subject: Subject) -> Step:
    settings = subject.settings
    repainted = [path for skin in settings.skins.values() for path in skin.layers.values()]
    return Step(
        name=f"spine:{subject.name}",
        action="spine.action:write_spine",
        inputs={
            "puppets": [view.puppet_path for view in subject.views],
            "fits": [motion_path(subject.name, name) for name in settings.fit],
            "motions": [clip.motion for clip in settings.clips.values() if clip.motion],
            "captures": [clip.bvh for clip in settings.clips.values() if clip.bvh],
            "pictures": [*(prop.image for prop in settings.props.values()), *repainted],
            "layers": [view.layers_path for view in subject.views if repainted],
        },
        settings=SpineSettings(
            subject=subject.name,
            frames=subject.rigged,
            premultiplied=settings.export.premultiplied,
            view=settings.export.view,
            max_views=settings.export.max_views,
            manner=Manner(height=settings.height, hoofed=settings.hoofed),
            clips=settings.clips,
            props=settings.props,
            skins=settings.skins,
            fits=tuple(settings.fit),
        ),
        outputs={
            "rig": subject.folder / "rig.json",
            "motion": subject.folder / "motion.json",
            "skeleton": skeleton_folder(subject.name),
        },
    )


def _view_set_steps(subject: Subject) -> Iterator[Step]:
    """Views that are too many for one skeleton are also written in sets, so that none is lost."""
    export = subject.settings.export
    if len(subject.views) <= export.max_views:
        return
    for first in range(0, len(subject.views), export.max_views):
        views = subject.views[first : first + export.max_views]
        yield Step(
            name=views[0].task("views"),
            action="spine.action:write_view_set",
            inputs={"puppets": [view.puppet_path for view in views]},
            settings=SetSettings(
                subject=subject.name,
                frames=tuple(view.frame for view in views),
                premultiplied=export.premultiplied,
            ),
            outputs={"skeleton": subject.folder / "views" / views[0].label},
        )


def _check_views(project: Project, subject: Subject) -> None:
    named: dict[tuple[str, ...], int | None] = {("export",): subject.settings.export.view}
    named |= {("clips", name): clip.view for name, clip in subject.settings.clips.items()}
    for place, frame in named.items():
        if frame is not None and frame not in subject.rigged:
            nearest = min(subject.rigged, key=lambda rigged: abs(rigged - frame))
            raise project.document.error(
                ("subjects", subject.name, *place, "view"),
                f"{frame_label(frame)} is not among the frames to rig. "
                f"Add it to frames, or name one that is (nearest: {frame_label(nearest)}).",
            )


def _check_clip_names(project: Project, subject: Subject) -> None:
    """A user's clip or fit may replace a built-in clip, but no two may share a file name."""
    built_in = (*subject.plan.clips, FLIP_BOOK)
    taken: dict[str, str] = {}
    for group, names in (("fit", subject.settings.fit), ("clips", subject.settings.clips)):
        for name in names:
            folded = name.casefold()
            other = taken.get(folded, folded if folded in built_in and folded != name else None)
            if other:
                raise project.document.error(
                    ("subjects", subject.name, group, name),
                    f'"{name}" and "{other}" would be the same animation file. Rename one.',
                )
            taken[folded] = name


def _check_skin_names(project: Project, subject: Subject) -> None:
    for name in subject.settings.skins:
        if name.casefold() == "default":
            raise project.document.error(
                ("subjects", subject.name, "skins", name),
                "the default skin is the picture itself. Rename this one",
            )
