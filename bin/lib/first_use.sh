#!/usr/bin/env bash
# Builds the CMake target $1, unless that has been done since the grader was built. The grader runs it.
# It also fetches what a program needs of NVIDIA's libraries.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
# shellcheck source=bin/lib/build.sh
source "$root/bin/lib/build.sh"

case $1 in
  cu*-headers | cu*-library) ensure_fetched "$1" ;;
  *) ensure_target "$1" ;;
esac >&2 </dev/null
