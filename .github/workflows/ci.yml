name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      # The real footage is not ours to publish. This secret, if set, names a .tar.gz of its folder.
      - name: Fetch the test data, or do without
        shell: bash
        env:
          DATA_URL: ${{ secrets.FOUNDRIG_DATA_URL }}
        run: |
          if [ -n "$DATA_URL" ]; then
            mkdir -p ../shared/data
            curl --fail --silent --show-error --location "$DATA_URL" | tar -xz -C ../shared/data
          else
            echo "FOUNDRIG_DATA=none" >>"$GITHUB_ENV"
            echo "::notice::There is no FOUNDRIG_DATA_URL, so the tests on real footage skip."
          fi
      - run: git config --global --add safe.directory '*'
      - run: .ci/run

  floors:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      # Without CI, the tests that need the data, Node, Chromium or an extra skip.
      - run: env -u CI .ci/floors /tmp/floors -n auto

  systems:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-14, ubuntu-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --only-binary ":all:" ".[dev]"
      - name: Build the demo
        run: |
          foundrig init ../demo --demo
          cd ../demo
          doit
          test -s build/film.mp4
      - run: python -m pytest -n auto tests/released tests/test_reproducible.py tests/test_doctests.py
