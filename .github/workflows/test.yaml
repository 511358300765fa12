name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # Set-up installs with apt, and Debian 13 has the engines of the images.
    container:
      image: debian:13
      options: --init
    steps:
      - name: Install what a checkout and set-up need
        run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates curl git make openssl procps
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/remold/tools-*
            ~/.cache/remold/engines-*
            ~/.cache/remold/verapdf-*
          key: test-${{ runner.arch }}-${{ hashFiles('cli/toolchain.sh') }}
      - run: make test

  e2e:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - name: Install the tools that make inputs and judge outputs
        run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends ffmpeg libarchive-tools poppler-utils
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: ~/.cache/remold/tools-*
          key: e2e-${{ runner.arch }}-${{ hashFiles('cli/toolchain.sh') }}
      - run: make e2e
      - run: make test-images
