"""Writes the raw mask of each frame of a polygons file."""

import numpy as np

from ..decode.listing import list_files
from ..plumbing.step import Job
from .polygons import check_choice, draw_sheet, match_frames, read_sheets
from .settings import PolygonSettings
from .stored import write_mask


def write_raw_masks(job: Job[PolygonSettings]) -> None:
    settings, path, source = job.settings, job.input("polygons"), job.input("source")
    pictures = list_files(source) if source.is_dir() else [source] * (settings.count == 1)
    names = [picture.name for picture in pictures]
    sheets = match_frames(path, read_sheets(path), settings.frames, settings.count, names)
    check_choice(path, sheets, settings.object)
    for sheet, output in zip(sheets, job.output_list("masks"), strict=True):
        mask = draw_sheet(sheet, (settings.height, settings.width), settings.object)
        write_mask(output, mask * np.uint8(255))
