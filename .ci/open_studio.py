"""open_studio.py FOUNDRIG PROJECT SUBJECT: check that an installed studio serves its whole app."""

import json
import re
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urljoin, urlsplit

LINKS = re.compile(r'(?:src=|href=| from )"([\w./]+\.(?:js|css))"')


def fetch(address, path):
    connection = HTTPConnection(address.netloc, timeout=120)
    connection.request("GET", path, headers={"X-Token": address.fragment})
    response = connection.getresponse()
    assert response.status == 200, f"{path}: {response.status}"
    return response.read().decode()


def fetch_app(address):
    """Fetch the page and all that it loads, and return their paths."""
    paths = ["/"]
    for path in paths:
        here, links = urljoin(address.geturl(), path), LINKS.findall(fetch(address, path))
        linked = {urlsplit(urljoin(here, link)).path for link in links}
        paths += sorted(linked - set(paths))
    return paths


def main(foundrig, project, subject):
    command = [foundrig, "studio", project, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as studio:
        try:
            address = urlsplit(studio.stdout.readline().split()[-1])
            paths = fetch_app(address)
            assert "/spine/preview/player.js" in paths, paths
            assert subject in json.loads(fetch(address, "/api/state"))["subjects"]
        finally:
            studio.terminate()
    print(f"The studio serves {len(paths)} files, and has {subject}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
