"""`foundrig studio` in a process of its own, and a client of it."""

import json
import os
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from foundrig.graph.workers import ONE_THREAD

COMMAND = "import sys; from foundrig.cli import main; sys.exit(main())"


class RunningStudio:
    def __init__(self, root):
        self.root = root
        self.process = subprocess.Popen(
            [sys.executable, "-c", COMMAND, "studio", str(root), "--no-browser"],
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env=os.environ | ONE_THREAD,
        )
        self.address = self.process.stdout.readline().split()[-1]
        self._parts = urlsplit(self.address)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def send(self, path, body=None, headers=None):
        """Return the status and the body. A header of None is left out."""
        headers = {"X-Token": self._parts.fragment, **(headers or {})}
        connection = HTTPConnection(self._parts.netloc, timeout=120)
        method = "GET" if body is None else "POST"
        connection.request(method, path, body, {k: v for k, v in headers.items() if v is not None})
        response = connection.getresponse()
        answer = response.status, response.read()
        connection.close()
        return answer

    def ask(self, verb, **values):
        status, body = self.send(f"/api/{verb}", json.dumps(values))
        assert status == 200, body
        return json.loads(body)

    def state(self, **values):
        return json.loads(self.send(f"/api/state?{urlencode(values)}")[1])

    def wait(self, condition, **values):
        state = self.state(**values)
        while not condition(state):
            assert state["build"]["phase"] != "idle", state["build"]
            state = self.state(known=state["version"], **values)
        return state
