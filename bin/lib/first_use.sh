#!/usr/bin/env bash
# Builds the CMake target $1, unless that has been done since the grader was built. The grader runs it.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
# shellcheck source=bin/lib/build.sh
source "$root/bin/lib/build.sh"

ensure_target "$1" >&2 </dev/null
