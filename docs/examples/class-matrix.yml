# Grades a class in four shards. It belongs in the instructor's private repository, which holds the
# course, bin/grader and submissions.zip.
name: Grade the class

on: workflow_dispatch

permissions:
  contents: read

env:
  GRIDSTRIDE_ROUTE: conda
  GRIDSTRIDE_YES: "1"

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/cache@v6
        with:
          path: .gridstride
          key: grader-${{ hashFiles('bin/**', 'cmake/**', 'grader/**', 'CMakeLists.txt') }}
      - run: bin/grader class submissions.zip --lesson lesson1 --out out --shard ${{ matrix.shard }}/4
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: out
          overwrite: true

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/cache/restore@v6
        with:
          path: .gridstride
          key: grader-${{ hashFiles('bin/**', 'cmake/**', 'grader/**', 'CMakeLists.txt') }}
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - run: bin/grader merge shards --out marks
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: marks
          path: marks
          overwrite: true
