name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  RUST_VERSION: "1.95"

jobs:
  ci:
    runs-on: ubuntu-latest
    # The minimum Rust version, on the Debian release whose drivers and Chromium the matrix expects.
    container: rust:1.95-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  windows:
    name: windows (WARP, ${{ matrix.compiler }})
    runs-on: windows-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        compiler: [dxc, fxc]
    env:
      # With these, wgpu finds no adapter sooner than fall back on another back end or compiler.
      WGPU_BACKEND: dx12
      WGPU_DX12_COMPILER: ${{ matrix.compiler }}
      WGPU_ADAPTER_NAME: Microsoft Basic Render Driver
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUST_VERSION" --profile minimal && rustup default "$RUST_VERSION"
      - name: Install DXC
        if: matrix.compiler == 'dxc'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cd "$RUNNER_TEMP"
          gh release download v1.8.2505.1 --repo microsoft/DirectXShaderCompiler --pattern 'dxc_*.zip' --output dxc.zip
          7z x -odxc dxc.zip
          cygpath --windows --absolute dxc/bin/x64 >>"$GITHUB_PATH"
          # Without subgroups the tests would leave out the tuned path.
          echo LANEWORK_TEST_FEATURE=SUBGROUP >>"$GITHUB_ENV"
      - run: cargo xtask test

  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    env:
      WGPU_BACKEND: metal
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUST_VERSION" --profile minimal && rustup default "$RUST_VERSION"
      - run: cargo xtask test
