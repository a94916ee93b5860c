"""Any frame's mask as the settings now have it, ahead of the build."""

from collections import OrderedDict

import cv2
import numpy as np

from ..geometry.arrays import Mask
from ..graph.resident import Sideline
from ..graph.state import cache_folder
from ..mask.clean import clean_mask
from ..mask.coverage import picture_coverage
from ..mask.prompts import Prompt, SamSettings
from ..mask.stored import SOLID, Coverage
from ..pipeline.settings import SubjectSettings
from ..plumbing.errors import InputError, Refusal
from ..plumbing.files import read_png
from ..plumbing.paths import View
from ..starter.body import agreed_body, see
from ..track.clicks import merge_prompts, told
from ..track.extra import has_extra, install_advice
from ..track.latest import LatestMasks
from ..track.quick import answer_quickly
from ..track.tracking import opaque
from .describe import stamp
from .footage import frame_picture

KEPT_ANSWERS = 32


class Masker:
    def __init__(self) -> None:
        self._sam = Sideline()
        self._answers: OrderedDict[tuple[View, str, str], Mask] = OrderedDict()

    def segment(self, view: View, settings: SubjectSettings) -> None:
        """Have SAM open the frame, and answer those of its prompts that the track has not."""
        if not (sam := settings.mask.sam):
            return
        if not has_extra():
            raise InputError(f"SAM is not installed. Run\n{install_advice()}")
        tracked = _latest(view)
        picture, clicks = opaque(frame_picture(view, settings)), merge_prompts(_prompts(view, sam))
        start = tracked[0] if tracked and tracked[0].shape == picture.shape[:2] else None
        if (mask := self._sam.call(answer_quickly, sam, picture, clicks, start)) is not None:
            self._answers[_question(view, settings, sam)] = mask
            if len(self._answers) > KEPT_ANSWERS:
                self._answers.popitem(last=False)

    def mask(self, view: View, settings: SubjectSettings) -> Coverage | None:
        """Return the cleaned mask, or None if the frame has none."""
        given = settings.mask
        if view.frame not in given.replace and (raw := self._raw(view, settings)) is not None:
            try:
                return clean_mask(raw, given.clean, occluded=bool(given.sam))[0]
            except Refusal:
                return raw
        return read_png(view.mask_path, "L") if view.mask_path.exists() else None

    def body(self, view: View, settings: SubjectSettings) -> str | None:
        """Return the built-in body that the masked frame shows, if that is clear."""
        if (mask := self.mask(view, settings)) is None:
            return None
        sighting = see(opaque(frame_picture(view, settings)), mask >= SOLID)
        return agreed_body([sighting.bodies]) if sighting else None

    def _raw(self, view: View, settings: SubjectSettings) -> Coverage | None:
        """Return the mask before cleaning, or None where the built one is the best there is."""
        given = settings.mask
        if given.sam:
            mask = self._segmented(view, settings, given.sam) if given.sam.prompts else None
            return None if mask is None else mask * np.uint8(255)
        if given.files or given.polygons or view.mask_path.exists():
            return None
        picture = frame_picture(view, settings)
        rgba = cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA) if picture.shape[2] == 3 else picture
        try:
            return picture_coverage(rgba, given.kind, given.colour)[0]
        except Refusal:
            return None

    def _segmented(self, view: View, settings: SubjectSettings, sam: SamSettings) -> Mask | None:
        """Return the track's mask if it has taken in the frame's prompts, or else a quick one."""
        question, tracked, answers = (
            _question(view, settings, sam),
            _latest(view),
            self._answers.copy(),
        )
        if tracked and tracked[1] == question[-1]:
            return tracked[0]
        masks = [tracked[0]] if tracked else []
        if question[-1]:  # an earlier click's answer stands until this one's comes
            masks += [mask for asked, mask in answers.items() if asked[:-1] == question[:-1]]
        return answers.get(question, masks[-1] if masks else None)


def _latest(view: View) -> tuple[Mask, str] | None:
    return LatestMasks(cache_folder(f"track:{view.subject}")).load(view.frame)


def _prompts(view: View, sam: SamSettings) -> list[Prompt]:
    return [prompt for prompt in sam.prompts if prompt.frame == view.frame]


def _question(view: View, settings: SubjectSettings, sam: SamSettings) -> tuple[View, str, str]:
    return view, stamp(settings.source), told(_prompts(view, sam))
