name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    # Weekly, so that a new library release breaks a build here before it breaks a class.
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  notebooks:
    name: Re-execute the notebooks on the real data
    runs-on: ubuntu-latest
    timeout-minutes: 20
    env:
      COURSE_NO_SKIPS: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make .venv/installed
      - run: .venv/bin/course data
      - run: make test TESTS="tests/setup/test_every_lab.py tests/labs"

  everything:
    name: Lint and test on stand-ins
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", nbgrader: "0.9.5" }
          - { python: "3.13", nbgrader: "0.9.6" }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: make .venv/installed
      - run: .venv/bin/python -m pip install nbgrader==${{ matrix.nbgrader }}
      - run: make lint
      - run: make test
