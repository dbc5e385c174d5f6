#!/usr/bin/env bash
# Runs the grader that came with this course. The first run unpacks and builds it in .gridstride/.
set -euo pipefail

fail() {
  printf 'gridstride: %s\n' "$1" >&2
  exit 2
}

[[ $(uname -s) == Linux ]] ||
  fail "Gridstride runs on Linux. Use the dev container, WSL2 or Colab: see README.md."
self=$(readlink -f "${BASH_SOURCE[0]}")
packed=${self%/*}/.gridstride.tar.gz
state=${self%/*/*}/.gridstride
[[ -f $packed ]] || fail "$packed is missing. Get the course again, with its hidden files."

# What has been installed and built stays. Files get today's date, so that all are built again.
unpack() {
  rm -f "$state/unpacked"
  find "$state/source" -mindepth 1 -maxdepth 1 ! -name .gridstride -exec rm -rf {} +
  tar --extract --touch --no-same-owner --file "$packed" --directory "$state/source" ||
    fail "$packed could not be unpacked. If the disk is not full, get the course again."
  echo '*' >"$state/.gitignore"
  ln -sfn source/.gridstride/env "$state/env" # where .clangd looks for CUDA's headers
  chmod +x "$self" 2>/dev/null || true        # a zip file may have lost that
  cp "$packed" "$state/unpacked"
}

if ! cmp -s "$packed" "$state/unpacked"; then
  mkdir -p "$state/source" || fail "Copy the course to a folder that you can write in."
  {
    flock 9 || true
    cmp -s "$packed" "$state/unpacked" || unpack
  } 9>>"$state/lock"
fi
exec bash "$state/source/bin/grader" "$@"
