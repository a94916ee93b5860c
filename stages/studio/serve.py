"""Start the studio on a project's folder, and serve it until Ctrl-C."""

import contextlib
import mimetypes
import os
import secrets
import socket
import webbrowser
from pathlib import Path
from types import FrameType

import uvicorn

from ..plumbing.errors import InputError
from .api import Studio
from .guard import Guard

LOOPBACK = "127.0.0.1"


def serve(folder: Path, port: int = 0, *, browser: bool = True) -> None:
    """Port 0 is any free one. The folder becomes the working directory, as it is for doit."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on port {port} ({error}). Give another --port") from None
    if folder.is_file():
        raise InputError(f"{folder} is a file. Name a project's folder, or a new one")
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    studio, token, port = Studio(), secrets.token_urlsafe(24), listener.getsockname()[1]

    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            studio.closing = True
            studio.stop()
            super().handle_exit(sig, frame)

    app = Guard(studio.app(), port, token)
    config = uvicorn.Config(
        app, log_level="warning", lifespan="off", ws="none", proxy_headers=False
    )
    address = f"http://{LOOPBACK}:{port}/#{token}"
    print(f"The studio is at {address}\nEvery edit is saved at once. Ctrl-C ends it.", flush=True)
    if browser:
        webbrowser.open(address)
    with contextlib.suppress(KeyboardInterrupt):
        Server(config).run([listener])
