# See docs/releasing.md. Started by hand, it builds and tries everything, and publishes nothing.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  MATURIN: v1.17.1

jobs:
  prepare:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - run: python3 .github/prepare_release.py "$GITHUB_REPOSITORY" prepared ${TAG:+--tag "$TAG"}
        env:
          TAG: ${{ github.ref_type == 'tag' && github.ref_name || '' }}
      - uses: actions/upload-artifact@v6
        with:
          name: prepared
          path: prepared

  build:
    needs: prepare
    strategy:
      fail-fast: false
      matrix:
        # Each is built on its own kind of machine, so that it can be tried there.
        include:
          - { name: linux-x86_64, runner: ubuntu-24.04, target: x86_64 }
          - { name: linux-aarch64, runner: ubuntu-24.04-arm, target: aarch64 }
          - { name: macos-x86_64, runner: macos-15-intel, target: x86_64 }
          - { name: macos-aarch64, runner: macos-15, target: aarch64 }
          - { name: windows-x86_64, runner: windows-2025, target: x64 }
          - { name: source, runner: ubuntu-24.04 }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    steps:
      # Windows would change the line ends of the texts that are built in.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          name: prepared
      # The oldest that the package supports. A wheel serves every later one too.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - if: matrix.target
        uses: PyO3/maturin-action@v1
        with:
          maturin-version: ${{ env.MATURIN }}
          rust-toolchain: stable
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --out dist
      - if: ${{ !matrix.target }}
        uses: PyO3/maturin-action@v1
        with:
          maturin-version: ${{ env.MATURIN }}
          rust-toolchain: stable
          command: sdist
          args: --out dist
      - name: Try it
        run: |
          python -m pip install dist/* gymnasium pandas pyarrow pytest
          # Each has its own allocator, and a clash between them may show only when Python exits.
          python -c "import pyarrow, parlor_games as pg; pyarrow.array([pg.dataset('color-sort')[0].prompt])"
          python -c "import parlor_games as pg, pyarrow; pyarrow.array([pg.dataset('color-sort')[0].prompt])"
          python -m pytest crates/python/tests/test_{env,evaluate,tasks}.py
          parlor bench --suite smoke --agent optimal --database memory
          echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25",
            "capabilities":{},"clientInfo":{"name":"release","version":"1"}}}' | jq --compact-output . |
            parlor-games mcp | jq --exit-status .result.serverInfo
      - uses: actions/upload-artifact@v6
        with:
          name: dist-${{ matrix.name }}
          path: dist
          if-no-files-found: error

  pypi:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1

  mcp-registry:
    needs: pypi
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: prepared
      - name: Install mcp-publisher
        env:
          URL: https://github.com/modelcontextprotocol/registry/releases/download/v1.8.1/mcp-publisher_linux_amd64.tar.gz
          SHA256: a06c9096dcb9727c13555b6be26c7effa707b01f06a4c561ba7a3635443cf2cc
        run: |
          curl --fail --location --silent --show-error --output publisher.tar.gz "$URL"
          sha256sum --check <<<"$SHA256  publisher.tar.gz"
          tar --extract --file publisher.tar.gz mcp-publisher
      - run: ./mcp-publisher login github-oidc
      - run: ./mcp-publisher publish
