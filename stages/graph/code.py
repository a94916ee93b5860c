"""Which of our own files an action runs, found by following import lines without importing."""

import importlib.util
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from .digests import digest_file, digest_text

PACKAGE = __name__.partition(".")[0]

_FROM = re.compile(r"^[ \t]*from ([.\w]+) import (\([^)]*\)|.*)", re.MULTILINE)
_IMPORT = re.compile(r"^[ \t]*import ([.\w]+)", re.MULTILINE)
_ASSET_SUFFIXES = {".css", ".html", ".j2", ".js", ".json", ".npz", ".txt", ".yaml"}


def action_module(action: str) -> str:
    return f"{PACKAGE}.{action.partition(':')[0]}"


@cache
def code_files(action: str) -> dict[str, str]:
    """The digest of each module that the action reaches, and of the assets beside them."""
    return {name: digest for module in _reached(action) for name, digest in _files(module)}


def imported_packages(action: str) -> set[str]:
    """The packages that those modules import, other than ours and the standard library's."""
    imported = {name.partition(".")[0] for module in _reached(action) for name in _imports(module)}
    return imported - _roots().keys() - sys.stdlib_module_names


@cache
def code_digest(action: str) -> str:
    return digest_text(str(code_files(action)))


def whole_code_digest() -> str:
    """One digest of both packages, to compare two installations."""
    files = [
        (path.relative_to(root).as_posix(), digest_file(path))
        for root in _roots().values()
        for path in root.rglob("*")
        if path.suffix in {".py", *_ASSET_SUFFIXES} and "demo" not in path.relative_to(root).parts
    ]
    return digest_text(str(sorted(files)))


@cache
def _reached(action: str) -> list[str]:
    reached: set[str] = set()
    waiting = [action_module(action)]
    while waiting:
        module = waiting.pop()
        if module not in reached and _source(module):
            reached.add(module)
            waiting += _imports(module)
    return sorted(reached)


@cache
def _roots() -> dict[str, Path]:
    rigc = importlib.util.find_spec("rigc")
    assert rigc and rigc.origin
    return {PACKAGE: Path(__file__).parent.parent, "rigc": Path(rigc.origin).parent}


@cache
def _source(module: str) -> Path | None:
    package, *parts = module.split(".")
    if package not in _roots():
        return None
    path = _roots()[package].joinpath(*parts)
    return next((p for p in (path / "__init__.py", path.with_suffix(".py")) if p.is_file()), None)


@cache
def _imports(module: str) -> list[str]:
    path = _source(module)
    assert path
    text = path.read_text(encoding="utf-8")
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    found = _IMPORT.findall(text)
    for origin, names in _FROM.findall(text):
        base = importlib.util.resolve_name(origin, package)
        found.append(base)
        if (source := _source(base)) and source.name == "__init__.py":
            found += [f"{base}.{name}" for name in re.findall(r"\w+", names)]
    return found


def _files(module: str) -> Iterator[tuple[str, str]]:
    path = _source(module)
    assert path
    package = module.partition(".")[0]
    for file in (path, *_assets(path.parent)):
        yield f"{package}/{file.relative_to(_roots()[package]).as_posix()}", _digest(file)


@cache
def _assets(folder: Path) -> list[Path]:
    """Templates and tables beside the code, and in its sub-folders that are not packages."""
    if folder in _roots().values():
        return []
    inner = [p for p in folder.iterdir() if p.is_dir() and not (p / "__init__.py").exists()]
    return sorted(p for f in (folder, *inner) for p in f.iterdir() if p.suffix in _ASSET_SUFFIXES)


_digest = cache(digest_file)
