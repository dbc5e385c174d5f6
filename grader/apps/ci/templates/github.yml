# Written by `grader export`. A student can edit this file, so its scores are advisory.
name: Grade

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      # Everything is installed into the one folder that is cached.
      GRIDSTRIDE_ROUTE: conda
      GRIDSTRIDE_YES: "1"
      GRIDSTRIDE_CACHE: ${{ github.workspace }}/.grading/.gridstride/cases
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Restore the built grader
        id: built
        uses: actions/cache/restore@v6
        with:
          path: .grading/.gridstride
          key: gridstride-@GRADER_HASH@-@COURSE_HASH@
          restore-keys: gridstride-@GRADER_HASH@-

      # Saved before grading: a job that fails, as most of a student's do, saves nothing at its end.
      - name: Build the grader and the cases
        if: steps.built.outputs.cache-hit != 'true'
        run: bash .grading/bin/grader all --prepare --course .grading/course

      - name: Save the built grader
        if: steps.built.outputs.cache-hit != 'true'
        uses: actions/cache/save@v6
        with:
          path: .grading/.gridstride
          key: ${{ steps.built.outputs.cache-primary-key }}

      - name: Grade
        run: bash .grading/bin/grader all . --course .grading/course --out grader-results

      - name: Keep the JSON and JUnit reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: grader-results
          path: grader-results
