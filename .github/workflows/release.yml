name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  build:
    name: Build for ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/zug${{ contains(matrix.target, 'windows') && '.exe' || '' }}
      # So that Windows users need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET" --no-self-update

      - name: Build
        if: runner.os != 'Linux'
        run: cargo build --release --locked --target "$TARGET"

      # A binary needs a glibc as new as the one that it was linked with, and the runner's is too new.
      # musl would need none, but its allocator is slow when threads share it.
      - name: Build against glibc 2.28
        if: runner.os == 'Linux'
        run: |
          docker run --rm --user "$(id -u):$(id -g)" \
            --volume "$(rustc --print sysroot):/rust:ro" --volume "$PWD:/zug" --workdir /zug \
            --env CARGO_HOME=/tmp/cargo --env RUSTC=/rust/bin/rustc \
            quay.io/pypa/manylinux_2_28_x86_64 \
            /rust/bin/cargo build --release --locked --target "$TARGET"

      - name: Smoke-test
        run: |
          "$BINARY" solve two-heaps | tee default.txt
          "$BINARY" solve two-heaps --engine jit | tee jit.txt
          grep -q "second wins in 4 plies" default.txt
          grep -q "second wins in 4 plies" jit.txt

      - name: Pack
        run: |
          name="zug-$GITHUB_REF_NAME-$TARGET"
          mkdir "$name" dist
          cp "$BINARY" README.md LICENSE-APACHE LICENSE-MIT "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$name.zip" "$name"
          else
            tar -czf "dist/$name.tar.gz" "$name"
          fi

      # The images are bare, so this also shows that nothing else must be installed. AlmaLinux 8 has glibc 2.28.
      - name: Run the packed binary on older systems
        if: runner.os == 'Linux'
        run: |
          mkdir unpacked
          tar -xzf dist/*.tar.gz -C unpacked --strip-components 1
          for image in debian:12 ubuntu:22.04 almalinux:8; do
            for engine in interpreter jit; do
              echo "$image, $engine"
              docker run --rm --volume "$PWD/unpacked:/zug:ro" "$image" \
                /zug/zug solve two-heaps --engine "$engine" --stats 2>&1 | tee answer.txt
              grep -q "second wins in 4 plies" answer.txt
              grep -qx "engine: $engine" answer.txt
            done
          done

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  wheel:
    name: Wheel for ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      # The module keeps to Python's stable ABI, so one wheel serves 3.9 and later.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: "1.95"
          manylinux: "2_28"
          args: --release --out dist

      - name: Test the wheel
        run: |
          wheels=(dist/*.whl)
          pip install "${wheels[0]}[test]"
          pytest

      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.target }}
          path: dist
          if-no-files-found: error

  page:
    uses: ./.github/workflows/page.yml
    permissions:
      contents: read

  release:
    name: Publish
    needs: [build, wheel, page]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true

      - name: Attach the archives, the wheels and the page to the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          if gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1; then
            gh release upload "$GITHUB_REF_NAME" dist/* --clobber
          else
            gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --title "zug $GITHUB_REF_NAME" --generate-notes
          fi
