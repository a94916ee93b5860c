"""Known formats that are not read, and what to export from each."""

from pathlib import Path

from ..plumbing.errors import InputError

_LAYERS = "Export a PNG with a transparent background, or a PSD to keep its layers"
_FLAT = "Export a PNG with a transparent background"
# What a file is, what to do, its suffixes, and the bytes that it starts with, if its own.
_FORMATS: tuple[tuple[str, str, str, tuple[bytes, ...]], ...] = (
    (
        "a drawing program's own file",
        _LAYERS,
        "af afdesign afphoto ase aseprite clip cpt csp ipv lip mdp pdn piskel procreate psp "
        "pspimage pxd pxm pxo pyxel rif sai sai2 tvpp xcf",
        (b"gimp xcf", b"CSFCHUNK", b"PDN3"),
    ),
    (
        "a vector drawing or a document",
        f"{_FLAT}, or an SVG",
        "ai cdr doc docx dwg dxf emf eps fig indd key odg odp odt pdf ppt pptx ps sketch wmf xd",
        (b"%PDF-", b"%!PS"),
    ),
    (
        "a camera's raw file",
        "Export a JPEG, a PNG or a TIFF",
        "3fr arw cr2 cr3 crw dng iiq nef nrw orf pef raf raw rw2 srw x3f",
        (),
    ),
    (
        "a kind of picture",
        _FLAT,
        "bpg icns jxl jxr ktx ktx2 wdp",
        (b"\xff\x0a", b"\0\0\0\x0cJXL "),
    ),
    (
        "an animation, editing or 3D project",
        "Export a video, a GIF or a folder of PNG frames",
        "aep blend braw c4d drp fbx fcpxml fla glb gltf kdenlive lottie ma mb moho obj prproj r3d "
        "riv sifz skel spine stl tgs usdz xfl",
        (b"BLENDER", b"glTF"),
    ),
    (
        "an archive",
        "Unpack it, and name the file or the folder of pictures that it holds",
        "7z gz rar tar tgz xz zip",
        (b"PK\x03\x04", b"Rar!", b"7z\xbc\xaf"),
    ),
    (
        "a web page or a link",
        "Save the picture or the video itself",
        "htm html mhtml url webloc",
        (b"<!DOCTYPE html", b"<!doctype html", b"<html"),
    ),
)
_LAYERED = {b"8BPS": ".psd", b"image/openraster": ".ora", b"application/x-krita": ".kra"}


def refuse_foreign(path: Path) -> None:
    """Raise InputError, with what to export, if a file is in a known format that is not read."""
    with path.open("rb") as file:
        start = file.read(64)
    for mark, suffix in _LAYERED.items():
        if start.startswith(mark) or start[38:].startswith(mark):
            raise InputError(
                f"{path.as_posix()} is a {suffix[1:].upper()} file, which is read only as a source "
                f"named {path.stem}{suffix}.\n  Rename it, or export a PNG."
            )
    by_suffix = [row for row in _FORMATS if path.suffix.lower()[1:] in row[2].split()]
    for kind, fix, *_ in by_suffix or [row for row in _FORMATS if start.startswith(row[3])]:
        raise InputError(f"{path.as_posix()} is {kind} that Foundrig does not read.\n  {fix}.")
