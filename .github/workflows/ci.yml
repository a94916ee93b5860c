name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      # The real footage is not ours to publish. This variable names a .tar.gz of its folder.
      - name: Fetch the test data
        env:
          DATA_URL: ${{ secrets.FOUNDRIG_DATA_URL }}
        run: |
          mkdir -p ../shared/data
          curl --fail --silent --show-error --location "$DATA_URL" | tar -xz -C ../shared/data
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
