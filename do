#!/bin/sh
# Runs doit with these arguments, after installing the project into .venv if need be.
set -eu
cd "$(dirname "$0")"

if ! cmp -s pyproject.toml .venv/installed.toml; then
    python="${PYTHON:-python3}"
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || {
        echo "Foundrig needs Python 3.11 or later. Name one: PYTHON=python3.12 ./do" >&2
        exit 1
    }
    echo "Installing into .venv; this takes a minute or two, once."
    "$python" -m venv .venv
    .venv/bin/python -m pip install --quiet --editable '.[dev]'
    .venv/bin/python -m compileall -q stages rigc  # as pip does for an ordinary install
    cp pyproject.toml .venv/installed.toml
fi

exec .venv/bin/python -m doit "$@"
