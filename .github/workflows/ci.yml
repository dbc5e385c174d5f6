name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # As root in Debian, so that the tests that need Slurm and namespaces run too.
    container:
      image: debian:12
      options: --privileged
    steps:
      - name: Install what the actions below need
        run: |
          apt-get -q update
          apt-get -q -y install --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - name: Build, test and lint
        run: .ci/run
