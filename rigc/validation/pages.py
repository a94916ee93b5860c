"""Assertions about the atlas and its pages."""

from pathlib import PurePosixPath

from ..atlas import LINE_END, Page, Region
from ..errors import RigcError, show
from ..files import is_file
from ..png import PngHeader
from .loading import TEXTURED, missing_regions
from .subject import Problems, Skip, Subject

REGION_ONLY_KEYS = ("bounds", "offsets", "rotate", "xy", "orig", "offset", "index")


def page_sizes_match(subject: Subject) -> Problems:
    for page, png in subject.pictures:
        if isinstance(png, RigcError):
            yield f"page {show(page.name)}: {png}"
        elif (page.width, page.height) != (png.width, png.height):
            yield (
                f"page {show(page.name)}: its size is {page.width}x{page.height}; "
                f"it must be the PNG's, {png.width}x{png.height}"
            )
    if subject.html:
        for page in subject.atlas.pages:
            yield from _page_is_one_image(page)


def _page_is_one_image(page: Page) -> Problems:
    if page.pma:
        yield f"page {show(page.name)}: pma is true; this profile needs straight alpha"
    for region in page.regions:
        if region.degrees:
            yield f"region {show(region.name)}: it is rotated; this profile needs rotate: 0"
        elif (region.x, region.y, region.width, region.height) != (0, 0, page.width, page.height):
            yield f"{_bounds(region)}; this profile needs it to cover its page, {_size(page)}"


def _bounds(region: Region) -> str:
    return (
        f"region {show(region.name)}: its bounds are {region.x}, {region.y}, {region.width}, "
        f"{region.height}"
    )


def _size(page: Page) -> str:
    return f"{page.width}x{page.height}"


def text_shape(subject: Subject) -> Problems:
    if subject.atlas_text is None:
        raise Skip("the atlas does not load")
    place, seen_page = "between pages", False
    for number, line in enumerate(LINE_END.split(subject.atlas_text), 1):
        key = line.partition(":")[0].strip() if ":" in line else None
        split = f"line {number}: a blank line above {show(line)} splits a page's block; remove it"
        if not line.strip():
            place = "between pages"
        elif place == "between pages":
            if key is not None and not seen_page:
                continue
            place, seen_page = "page", True
            if key is not None:
                yield split
        elif key is None:
            place = "region"
            if line != line.strip():
                yield f"line {number}: the region name {show(line)} has stray whitespace; trim it"
        elif place == "page" and key in REGION_ONLY_KEYS:
            place = "region"
            yield split


def regions_match_attachments(subject: Subject) -> Problems:
    yield from missing_regions(subject)
    for attachment in subject.skeleton.of_type(*TEXTURED):
        region = attachment.region
        if region != region.strip():
            yield f"{attachment}: its region {show(region)} has stray whitespace; trim it"
        elif subject.html and region != attachment.key[2]:
            yield f"{attachment}: its region is {show(region)}; this profile needs its own name"


def page_files_exist(subject: Subject) -> Problems:
    for page in subject.atlas.pages:
        if not is_file(file := subject.page_file(page.name)):
            yield f"page {show(page.name)}: there is no file {file}; put it there, or build again"


def overlays_have_alpha(subject: Subject) -> Problems:
    plates = {
        attachment.region
        for attachment in subject.skeleton.of_type("region")
        if subject.covers_stage(attachment.data)
    }
    for page, png in subject.pictures:
        opaque = isinstance(png, PngHeader) and not png.has_alpha
        if opaque and plates.isdisjoint(region.name for region in page.regions):
            yield f"page {show(page.name)}: it has no alpha, and is no base plate; save it as RGBA"


def regions_named_after_pages(subject: Subject) -> Problems:
    for page in subject.atlas.pages:
        expected = PurePosixPath(page.name).stem
        if len(page.regions) == 1 and page.regions[0].name != expected:
            yield (
                f"page {show(page.name)}: its only region is {show(page.regions[0].name)}; "
                f"it must be {show(expected)}"
            )


def regions_in_bounds(subject: Subject) -> Problems:
    for page in subject.atlas.pages:
        for region in page.regions:
            width, height = region.width, region.height
            if region.degrees in (90, 270):
                width, height = height, width
            if not (
                0 <= region.x < region.x + width <= page.width
                and 0 <= region.y < region.y + height <= page.height
            ):
                yield f"{_bounds(region)}; they must enclose part of its page, {_size(page)}"
