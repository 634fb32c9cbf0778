name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  test:
    name: Test on ${{ matrix.runner }} with Python ${{ matrix.python }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, python: "3.9" }
          - { runner: macos-15, python: "3.13" }
          - { runner: windows-2025, python: "3.13" }
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      MATURIN_PEP517_ARGS: --profile dev
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}

      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update

      - run: cargo test --locked

      - run: pip install ".[test]"

      - run: pytest

      - name: Test what is particular to Windows
        if: runner.os == 'Windows'
        run: pytest tests/windows
