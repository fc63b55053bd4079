name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # The golden pictures come from this release's lavapipe.
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  windows-and-macos:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      # The SDK brings shaderc, the validation layer and MoltenVK. Windows runners have no GPU.
      - uses: jakoch/install-vulkan-sdk-action@v1
        with:
          install_runtime: true
          install_lavapipe: ${{ runner.os == 'Windows' }}
      - if: runner.os == 'macOS'
        run: echo "VK_DRIVER_FILES=$VULKAN_SDK/share/vulkan/icd.d/MoltenVK_icd.json" >>"$GITHUB_ENV"
      - run: cargo run -- selftest
      - run: cargo test --no-fail-fast
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: wrong-pictures-${{ runner.os }}
          path: selftest-*.png

  binaries:
    if: github.event_name == 'push'
    strategy:
      matrix:
        # An older Ubuntu links against an older glibc.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: cargo install --path . --locked --no-default-features --features cli --root dist
      - uses: actions/upload-artifact@v4
        with:
          name: fogbank-${{ runner.os }}-${{ runner.arch }}
          path: |
            dist/bin
            LICENSE-*
