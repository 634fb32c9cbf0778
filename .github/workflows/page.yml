# Builds zug.html, as the artifact `page`, for the release and for GitHub Pages.
name: Page

on: workflow_call

permissions: {}

jobs:
  build:
    name: Build the page
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: read
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update

      - uses: actions/setup-node@v6
        with:
          node-version: 22

      - run: web/build

      - name: Test it in Chrome
        run: |
          cargo build --locked
          cd web && CHROMIUM=$(command -v google-chrome) npm test

      - uses: actions/upload-artifact@v7
        with:
          name: page
          path: web/dist/zug.html
          if-no-files-found: error
