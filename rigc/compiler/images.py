"""The atlas of a build: a page for each image, after any atlases that came ready packed."""

import os
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from ..atlas import LINE_END, parse_atlas
from ..errors import RigcError, nearest, show
from ..files import is_file, read_text
from ..node import Node
from ..png import read_png_header


@dataclass(frozen=True)
class Page:
    file: Path
    body: str  # the lines after the page's name


class Images:
    def __init__(self) -> None:
        self.pages: list[Page] = []
        self.sizes: dict[str, tuple[float, float]] = {}  # by region
        self._origins: dict[str, Path] = {}

    def add_image(self, path: Path, node: Node) -> str:
        """Give a PNG its page, and return the name of its region."""
        if not is_file(path):
            raise node.error(
                f"the image {path} is not on disk.{_suggestion(path)} Correct its name, or the "
                'folder it is looked for in (the rig\'s "images", or --images).'
            )
        region = path.stem if path.suffix.lower() == ".png" else path.name
        if not _fits_a_line(region):
            raise node.error(
                f"an atlas cannot hold the name {show(region)}. Rename the file, without colons "
                "or line breaks."
            )
        if region in self.sizes:
            if not self._origins[region].samefile(path):
                node.warn(
                    f"{path} is not used: region {show(region)} already comes from "
                    f"{self._origins[region]}. Rename one of the files."
                )
            return region
        try:
            png = read_png_header(path)
        except RigcError as error:
            raise node.error(str(error)) from None
        size = f"{png.width}, {png.height}"
        body = (
            f"size: {size}\nfilter: Linear, Linear\npma: false\n"
            f"{region}\nbounds: 0, 0, {size}\noffsets: 0, 0, {size}\nrotate: 0\n"
        )
        self.pages.append(Page(path, body))
        self.sizes[region], self._origins[region] = (png.width, png.height), path
        return region

    def add_packed(self, path: Path, rig: Node) -> None:
        if not is_file(path):
            raise rig.error(f"{path} is not on disk. Give its path from the rig file.", "atlas")
        text = read_text(path)
        lines = [line if line.strip() else "" for line in LINE_END.split(text)] + [""]
        at = 0
        for page in parse_atlas(text, str(path)).pages:
            start = next(i for i in range(at, len(lines)) if lines[i].strip() == page.name) + 1
            at = lines.index("", start)
            if not is_file(file := path.parent / page.name):
                raise rig.error(f"{path} names the page {file}, which is not on disk.", "atlas")
            self.pages.append(Page(file, "".join(line + "\n" for line in lines[start:at])))
            for region in page.regions:
                if self._origins.setdefault(region.name, path) != path:
                    raise rig.error(
                        f"region {show(region.name)} is in both {self._origins[region.name]} and "
                        f"{path}. Rename it in one.",
                        "atlas",
                    )
                self.sizes.setdefault(region.name, (region.original_width, region.original_height))

    def atlas(self, out: Path, *, copy: bool) -> tuple[str, dict[str, Path]]:
        """Return the atlas's text, and the file that each of its page names stands for."""
        files = [page.file.parent.resolve() / page.file.name for page in self.pages]
        out = out.resolve()
        names = _copy_names(files, out) if copy else [_relative_name(f, out) for f in files]
        text = "\n".join(f"{n}\n{page.body}" for n, page in zip(names, self.pages, strict=True))
        return text, dict(zip(names, files, strict=True))


def _suggestion(missing: Path) -> str:
    with suppress(OSError):
        if guess := nearest(missing.name, sorted(file.name for file in missing.parent.iterdir())):
            return f" Did you mean {show(guess)}?"
    return ""


def _fits_a_line(name: str) -> bool:
    return ":" not in name and name.splitlines() == [name]


def _relative_name(file: Path, out: Path) -> str:
    name = Path(os.path.relpath(file, out)).as_posix() if file.drive == out.drive else str(file)
    if not _fits_a_line(name):
        raise RigcError(
            f"{file}: an atlas in {out} cannot name this file: its path has a colon or a line "
            "break. Build with --copy-images."
        )
    return name


def _copy_names(files: list[Path], out: Path) -> list[str]:
    """Name the copies apart, even on a disk that ignores case. Art already there stays put."""
    taken = {file.name.lower() for file in files if file.parent == out}
    names = []
    for file in files:
        name = file.name
        if file.parent != out:
            numbered = (f"{file.stem}-{n}{file.suffix}" for n in count(2))
            while name.lower() in taken:
                name = next(numbered)
            taken.add(name.lower())
        names.append(name)
    return names
