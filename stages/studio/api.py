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
from ..decode.stills import read_still
from ..graph.resident import Sideline
from ..model.moves import MAX_CLIP_SECONDS
from ..pipeline.settings import VERSION, SubjectSettings
from ..plumbing.errors import InputError, Refusal
from ..plumbing.paths import BUILD, View
from ..settings.document import MAX_BYTES
from ..settings.model import MAX_FRAMES, Model, Point
from ..spine.preview.reel import PLAYER
from ..starter.project import DODO
from ..track.extra import has_extra
from . import pictures, uploads
from .builder import Builder
from .describe import describe_subject, downloads, played_view, pose_channels
from .footage import frame_picture
from .keying import set_key
from .masking import Masker
from .painting import BrushStroke, paint
from .posing import clip_reel, keyed_reel, pulled_reel
from .rebodying import change_body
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
    run: str = Field("", max_length=200)  # names a run of nudges, which is one undo
    changes: tuple[tuple[tuple[str, ...], Any], ...] = ()
    stroke: BrushStroke | None = None
    target: Point = (0, 0)
    bone: str = ""
    width: float = Field(100, gt=0, le=100_000)
    clip: str = ""
    time: float = Field(0, ge=0, le=MAX_CLIP_SECONDS)
    values: tuple[tuple[str, str, float], ...] = ()  # of a key: channel, limb or "", and value

    @property
    def view(self) -> View:
        return View(self.subject, self.frame)


class Studio:
    def __init__(self) -> None:
        self._versions = itertools.count(1)
        self._version = 0
        self.closing = False
        self.store = ProjectStore()
        self.builder = Builder(self._changed, self._played)
        self._masker, self._looker = Masker(), Sideline()
        self._looking = False
        self._constants = {
            "project": Path.cwd().name,
            "bodies": list(BUILT_IN),
            "channels": pose_channels(),
            "has_sam": has_extra(),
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

    def _played(self, view: View) -> View:
        settings = self.store.subjects.get(view.subject)
        return played_view(view, settings) if settings else view

    def stop(self) -> None:
        """End the build, and the look at a dropped file."""
        self._looking = False
        self._looker.kill()
        self.builder.stop()

    def _follow(self, *, retrack: bool = False) -> None:
        view = self.builder.view
        kept = view and view.subject in self.store.subjects
        self.builder.follow(view if kept else None, retrack=retrack)

    async def _state(self, request: Request) -> Response:
        """Answers when something has changed since the version that the page knows."""
        ask, end = _query(request), time.monotonic() + POLL_SECONDS
        for tick in itertools.count():
            if tick % TICKS_A_LOOK == 0 and self.store.refresh():
                self._follow()
            if ask.known != str(self._version) or self.closing or time.monotonic() > end:
                break
            await asyncio.sleep(TICK_SECONDS)
        return JSONResponse(await run_in_threadpool(self._snapshot, ask))

    def _snapshot(self, ask: Ask) -> dict[str, Any]:
        version, status, store = self._version, self.builder.status, self.store
        revision, subjects = store.revision, store.subjects
        view = ask.view
        if subjects and view.subject not in subjects:
            view = _first_view(*next(iter(subjects.items())))
        return self._constants | {
            "version": version,
            "revision": revision,
            "error": store.error,
            "undo": store.undos[-1].label if store.undos else None,
            "redo": store.redos[-1].label if store.redos else None,
            "build": asdict(status),
            "subjects": {name: _first_view(name, each).frame for name, each in subjects.items()},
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
        before = self.store.subjects.get(ask.subject)
        match verb:
            case "clip":
                return clip_reel(ask.view, self._settings(ask), ask.name, ask.known)
            case "pull":
                return pulled_reel(ask.view, self._settings(ask), ask.name, complex(*ask.target))
            case "drag":
                moment = ask.clip, ask.time
                return keyed_reel(ask.view, self._settings(ask), *moment, ask.name, ask.target)
            case "key":
                values = {(channel, limb): value for channel, limb, value in ask.values}
                return set_key(self._settings(ask), ask.clip, ask.time, values)
            case "segment":
                self._masker.segment(ask.view, self._settings(ask))
                return {}
            case "body":
                sees = self.store.may_fetch_models
                return {"body": self._masker.body(ask.view, self._settings(ask)) if sees else None}
            case "stop":
                self.stop()
            case "rebody" if ask.name in BUILT_IN:
                changes = change_body(ask.subject, self._settings(ask), ask.name)
                self.store.edit(ask.revision, f"make it a {ask.name}", changes)
            case "remove":
                changes = [(["subjects", ask.subject], None)]
                if len(self.store.subjects) == 1:  # a file needs one key
                    changes.insert(0, (["version"], VERSION))
                self.store.edit(ask.revision, f"remove {ask.subject}", changes)
            case "focus" if before:
                self.builder.turn_to(ask.view)
            case "export" if before:
                self.builder.follow(ask.view, export=True)
            case "edit" if all(place for place, _ in ask.changes):
                self.store.edit(ask.revision, ask.label, ask.changes, ask.run)
            case "paint" if ask.stroke:
                changes = paint(ask.view, self._settings(ask), ask.stroke, self._masker)
                self.store.edit(ask.revision, ask.label, changes)
            case "undo" | "redo":
                self.store.travel(ask.revision, back=verb == "undo")
            case _:
                self._settings(ask)
                raise InputError(f'The studio cannot "{verb}" that')
        if verb in ("edit", "paint", "rebody", "remove", "undo", "redo"):
            after = self.store.subjects.get(ask.subject)
            self._follow(retrack=(before and before.mask.sam) != (after and after.mask.sam))
        return self._snapshot(ask)

    def _settings(self, ask: Ask) -> SubjectSettings:
        return self.store.subject(ask.subject)

    def _picture(self, request: Request) -> Response:
        ask = _query(request)
        settings = self._settings(ask)
        try:
            match request.path_params["kind"]:
                case "frame":
                    pixels = frame_picture(ask.view, settings)
                case "layers":
                    pixels = pictures.layer_overlay(ask.view, ask.name)
                case "heat":
                    pixels = pictures.heat_overlay(ask.view, ask.name)
                case "prop" if ask.name in settings.props:
                    pixels = read_still(settings.props[ask.name].image)
                case _:
                    mask = self._masker.mask(ask.view, settings)
                    pixels = pictures.NOTHING if mask is None else pictures.mask_overlay(mask)
        except (FileNotFoundError, Refusal, IndexError):  # not built yet, or being rebuilt
            pixels = pictures.NOTHING
        content, kind = pictures.encoded(pixels)
        return Response(content, media_type=kind)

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
        entry = self._look_at(path)
        name = uploads.free_name(path.name, {name.casefold() for name in self.store.subjects})
        self.store.edit(None, f"add {name}", [(["subjects", name], entry)])
        if not Path("dodo.py").exists():
            Path("dodo.py").write_text(DODO, encoding="utf-8")
        return _first_view(name, self.store.subject(name))

    def _look_at(self, path: Path) -> dict[str, Any]:
        """The models run in a worker of their own, so that they can be stopped and then freed."""
        if not self.store.may_fetch_models:
            return uploads.subject_entry(path, False)
        self._looking = True
        try:
            return self._looker.call(uploads.subject_entry, path, True)
        except InputError:
            if self._looking:
                raise
            raise InputError(f"Stopped, so {path.name} was not added") from None
        finally:
            self._looker.kill()

    def _add_prop(self, path: Path, ask: Ask) -> View:
        name = uploads.free_name(path.name, {n.casefold() for n in self._settings(ask).props})
        entry = uploads.prop_entry(path, ask.bone, ask.width)
        self.store.edit(None, f"add {name}", [(["subjects", ask.subject, "props", name], entry)])
        return ask.view


def _first_view(name: str, settings: SubjectSettings) -> View:
    return View(name, settings.export.view or min(settings.frames or (0,)))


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
