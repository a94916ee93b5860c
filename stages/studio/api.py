"""The studio's HTTP interface. It is for its own page alone, and may change in any release."""

import asyncio
import io
import itertools
import time
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ..bodies import BUILT_IN
from ..export.settings import TARGETS
from ..pipeline.settings import SubjectSettings
from ..plumbing.errors import InputError, Refusal
from ..plumbing.paths import BUILD, View
from ..settings.document import MAX_BYTES
from ..settings.model import MAX_FRAMES, Model, Point
from ..spine.preview.reel import PLAYER
from ..starter.project import DODO
from . import pictures, uploads
from .builder import Builder
from .describe import describe_subject, downloads, pose_channels
from .painting import BrushStroke, paint
from .posing import clip_reel, pulled_reel
from .store import Conflict, ProjectStore

WEB = Path(__file__).parent / "web"
POLL_SECONDS = 15
TICK_SECONDS = 0.02
TICKS_A_LOOK = 10  # at pipeline.yaml


class Ask(Model):
    """The parameters of any request."""

    subject: str = ""
    frame: int = Field(0, ge=0, le=MAX_FRAMES)
    name: str = ""  # of a clip, layer, bone, chain, folder or file
    known: str = ""  # the version or stamp that the page already has
    revision: str = ""
    label: str = Field("", max_length=200)
    changes: tuple[tuple[tuple[str, ...], Any], ...] = ()
    stroke: BrushStroke | None = None
    target: Point = (0, 0)
    bone: str = ""
    width: float = Field(100, gt=0, le=100_000)

    @property
    def view(self) -> View:
        return View(self.subject, self.frame)


class Studio:
    def __init__(self) -> None:
        self._versions = itertools.count(1)
        self._version = 0
        self.closing = False
        self.store = ProjectStore()
        self.builder = Builder(self._changed)
        self._constants = {
            "project": Path.cwd().name,
            "bodies": list(BUILT_IN),
            "channels": pose_channels(),
            "targets": TARGETS,
            "has_sam": uploads.has_sam(),
            "upload_limit": uploads.MAX_UPLOAD_BYTES,
        }

    def app(self) -> Starlette:
        routes = [
            Route("/api/state", self._state),
            Route("/api/picture/{kind}", self._picture),
            Route("/api/download", self._download),
            Route("/api/upload/{kind}", self._upload, methods=["POST"]),
            Route("/api/{verb}", self._act, methods=["POST"]),
            Route("/spine/preview/player.js", _script),
            Mount("/", StaticFiles(directory=WEB, html=True)),
        ]
        mistakes = (InputError, Refusal, ValidationError, OSError, ClientDisconnect)
        return Starlette(routes=routes, exception_handlers=dict.fromkeys(mistakes, _mistake))

    def _changed(self) -> None:
        self._version = next(self._versions)

    async def _state(self, request: Request) -> Response:
        """Answers when something has changed since the version that the page knows."""
        ask, end = _query(request), time.monotonic() + POLL_SECONDS
        for tick in itertools.count():
            if tick % TICKS_A_LOOK == 0 and self.store.refresh():
                self._changed()
                self.builder.follow()
            if ask.known != str(self._version) or self.closing or time.monotonic() > end:
                break
            await asyncio.sleep(TICK_SECONDS)
        return JSONResponse(await run_in_threadpool(self._snapshot, ask))

    def _snapshot(self, ask: Ask) -> dict[str, Any]:
        version, status, store = self._version, self.builder.status, self.store
        revision, subjects = store.revision, store.pipeline.subjects if store.pipeline else {}
        view = ask.view
        if subjects and view.subject not in subjects:
            name, first = next(iter(subjects.items()))
            view = View(name, first.export.view or min(first.frames or (0,)))
        return self._constants | {
            "version": version,
            "revision": revision,
            "error": store.error,
            "undo": store.undos[-1].label if store.undos else None,
            "redo": store.redos[-1].label if store.redos else None,
            "build": asdict(status),
            "subjects": {name: min(each.frames or (0,)) for name, each in subjects.items()},
            "subject": describe_subject(view, subjects[view.subject]) if subjects else None,
        }

    async def _act(self, request: Request) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BYTES:
                raise InputError(f"That edit is past the limit of {MAX_BYTES:,} bytes")
        ask = Ask.model_validate_json(body)
        return JSONResponse(await run_in_threadpool(self._do, request.path_params["verb"], ask))

    def _do(self, verb: str, ask: Ask) -> dict[str, Any]:
        match verb:
            case "clip":
                return clip_reel(ask.view, self._settings(ask), ask.name, ask.known)
            case "pull":
                return pulled_reel(ask.view, self._settings(ask), ask.name, complex(*ask.target))
            case "stop":
                self.builder.stop()
            case "focus" | "export":
                self._settings(ask)
                self.builder.follow(ask.view, export=verb == "export")
            case "edit" if all(place for place, _ in ask.changes):
                self.store.edit(ask.revision, ask.label, ask.changes)
            case "paint" if ask.stroke:
                changes = paint(ask.view, self._settings(ask), ask.stroke)
                self.store.edit(ask.revision, ask.label, changes)
            case "undo" | "redo":
                self.store.travel(ask.revision, back=verb == "undo")
            case _:
                raise InputError(f'The studio cannot "{verb}" that')
        if verb in ("edit", "paint", "undo", "redo"):
            self.builder.follow()
            self._changed()
        return self._snapshot(ask)

    def _settings(self, ask: Ask) -> SubjectSettings:
        return self.store.subject(ask.subject)

    def _picture(self, request: Request) -> Response:
        ask = _query(request)
        settings = self._settings(ask)
        try:
            match request.path_params["kind"]:
                case "frame":
                    pixels = pictures.frame_picture(ask.view, settings)
                case "layers":
                    pixels = pictures.layer_overlay(ask.view, ask.name)
                case "heat":
                    pixels = pictures.heat_overlay(ask.view, ask.name)
                case _:
                    pixels = pictures.mask_overlay(ask.view)
        except (FileNotFoundError, Refusal, IndexError):  # not built yet, or being rebuilt
            pixels = pictures.NOTHING
        return Response(pictures.png_bytes(pixels), media_type="image/png")

    def _download(self, request: Request) -> Response:
        ask = _query(request)
        self._settings(ask)
        if ask.name not in downloads(ask.subject):
            raise InputError(f"{ask.subject} has no {ask.name} to download. Export it first")
        folder, buffer = BUILD / ask.subject / ask.name, io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for path in sorted(folder.rglob("*")):
                if path.is_file() and path.resolve().is_relative_to(BUILD.resolve()):
                    archive.write(path, path.relative_to(folder))
        return Response(buffer.getvalue(), media_type="application/zip")

    async def _upload(self, request: Request) -> Response:
        ask = _query(request)
        if int(request.headers.get("content-length", 0)) > uploads.MAX_UPLOAD_BYTES:
            raise uploads.too_large()
        path = uploads.archive_path(ask.name)
        file = path.open("xb")
        try:
            with file:
                async for chunk in request.stream():
                    if file.tell() + len(chunk) > uploads.MAX_UPLOAD_BYTES:
                        raise uploads.too_large()
                    file.write(chunk)
            add = self._add_prop if request.path_params["kind"] == "prop" else self._add_subject
            view = await run_in_threadpool(add, path, ask)
        except BaseException:
            path.unlink()
            raise
        self.builder.follow(view)
        return JSONResponse(self._snapshot(Ask(subject=view.subject, frame=view.frame)))

    def _add_subject(self, path: Path, ask: Ask) -> View:
        pipeline = self.store.pipeline
        taken = {name.casefold() for name in (pipeline.subjects if pipeline else ())}
        name = uploads.free_name(path.name, taken)
        entry = uploads.subject_entry(path, see=not pipeline or pipeline.joint_model == "auto")
        self.store.edit(None, f"add {name}", [(["subjects", name], entry)])
        if not Path("dodo.py").exists():
            Path("dodo.py").write_text(DODO, encoding="utf-8")
        return View(name, 0)

    def _add_prop(self, path: Path, ask: Ask) -> View:
        name = uploads.free_name(path.name, {n.casefold() for n in self._settings(ask).props})
        entry = uploads.prop_entry(path, ask.bone, ask.width)
        self.store.edit(None, f"add {name}", [(["subjects", ask.subject, "props", name], entry)])
        return ask.view


def _query(request: Request) -> Ask:
    given = {key: value for key, value in request.query_params.items() if key != "token"}
    return Ask.model_validate(given)


def _script(request: Request) -> Response:
    return FileResponse(PLAYER, media_type="text/javascript")


def _mistake(request: Request, error: Exception) -> Response:
    text = str(error)
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        text = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    elif isinstance(error, OSError):
        text = f"{error.filename or 'The project'}: {error.strerror or error}. Nothing was saved"
    return JSONResponse({"error": text}, 409 if isinstance(error, Conflict) else 400)
