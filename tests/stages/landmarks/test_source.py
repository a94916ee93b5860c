import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from foundrig.landmarks.source import FILE, REVISION, fetch_backbone, stored_backbone
from foundrig.plumbing.errors import InputError

CONTENT = b"weights" * 100
SCRIPT = """
import sys
from foundrig.landmarks.source import fetch_backbone, stored_backbone
print(stored_backbone(), fetch_backbone(), stored_backbone(), "numpy" in sys.modules, sep="\\n")
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.paths.append(self.path)
        if self.server.status is None:
            return  # hangs up
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", '"abc"')
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(CONTENT)

    def log_message(self, *_):
        pass


def fetch_from_hub(cache, status):
    """Return the lines that SCRIPT prints with an empty cache, and the paths that it asked for."""
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.status, server.paths = status, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")} | {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(cache),
            "no_proxy": "127.0.0.1",
        }
        done = subprocess.run(
            [sys.executable, "-c", SCRIPT],
            env=environment,
            capture_output=True,
            text=True,
            check=True,
        )
        server.shutdown()
    return done.stdout.splitlines(), [path for path in server.paths if path.endswith(FILE)]


def test_the_pinned_revision_is_downloaded_and_then_found_without_numerics(tmp_path):
    (before, fetched, after, numerics), paths = fetch_from_hub(tmp_path, 200)
    assert (before, after, numerics) == ("None", fetched, "False")
    assert (tmp_path / fetched).read_bytes() == CONTENT
    assert set(paths) == {f"/facebook/dinov2-small/resolve/{REVISION}/{FILE}"}


@pytest.mark.parametrize("status", [None, 503])
def test_a_hub_that_does_not_answer_is_asked_once(tmp_path, status):
    lines, paths = fetch_from_hub(tmp_path, status)
    assert lines[:3] == ["None"] * 3
    assert len(paths) == 1


def test_a_local_folder_is_used_and_must_hold_the_file(tmp_path):
    with pytest.raises(InputError, match=f"has no {FILE}"):
        fetch_backbone(tmp_path)
    (tmp_path / FILE).write_bytes(CONTENT)
    assert stored_backbone(tmp_path) == fetch_backbone(tmp_path) == tmp_path / FILE
