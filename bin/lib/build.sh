# shellcheck shell=bash
# Builds the checkout at $root into .gridstride/, and knows when that is not needed.

state=${root:?}/.gridstride
build=$state/build
sources=(CMakeLists.txt cmake grader)

# shellcheck source=bin/lib/install.sh
source "$root/bin/lib/install.sh"
# shellcheck source=bin/lib/nvidia_libraries.sh
source "$root/bin/lib/nvidia_libraries.sh"

# One set-up at a time. The kernel frees the lock however its holder ends.
lock() {
  [[ $(uname -s) == Linux ]] ||
    fail "Gridstride runs on Linux. Use the dev container, WSL2 or Colab: see README.md."
  mkdir -p "$state" || fail "Copy the project to a folder that you can write in."
  exec 9>>"$state/lock"
  flock -n 9 || { say "Waiting for another set-up of this folder to finish..." && flock 9; } || true
  # CMake and conda both store absolute paths.
  if [[ $(cat "$state/location" 2>/dev/null) != "$root" ]]; then
    rm -rf "$build" "$state"/*/complete
    printf '%s\n' "$root" >"$state/location"
  fi
}

unlock() { exec 9>&-; }

# memory_mib MemTotal|MemAvailable. A container's limit counts.
memory_mib() {
  local memory limit file group
  memory=$(awk -v field="$1:" '$1 == field { print int($2 / 1024) }' /proc/meminfo)
  group=/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup)
  for file in {"$group",/sys/fs/cgroup}/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes; do
    limit=$(cat "$file" 2>/dev/null) || continue
    if [[ $limit != max ]] && ((limit / 1048576 < memory)); then memory=$((limit / 1048576)); fi
  done
  echo "$memory"
}

# What the compiler takes for the largest of the units in cmake/Unity.cmake.
unit_mib=1300

# One job for each core, as far as each has memory. A container's limits count.
job_count() {
  local jobs memory quota period
  jobs=$(nproc)
  memory=$(memory_mib MemAvailable)
  if read -r quota period 2>/dev/null </sys/fs/cgroup/cpu.max && [[ $quota != max ]]; then
    jobs=$((quota / period + 1 < jobs ? quota / period + 1 : jobs))
  fi
  jobs=$((memory / unit_mib < jobs ? memory / unit_mib : jobs))
  echo $((jobs > 0 ? jobs : 1))
}

# A build tree keeps the tools that it first found, so it starts afresh when they change.
configure() {
  local tools unity=ON
  (($(memory_mib MemTotal) > unit_mib)) || unity=OFF
  tools=$(printf '%s\n' "${tool_options[@]}")
  if [[ $(cat "$build/tools" 2>/dev/null) != "$tools" ]]; then rm -rf "$build"; fi
  if ! cmake -S "$root" -B "$build" -G Ninja "${tool_options[@]}" \
    "-DGRIDSTRIDE_WERROR=${GRIDSTRIDE_WERROR:-OFF}" "-DGRIDSTRIDE_UNITY=${GRIDSTRIDE_UNITY:-$unity}" \
    "$@" >"$state/configure.log" 2>&1; then
    cat "$state/configure.log"
    rm -f "$build/tools"
    fail "CMake failed. With GRIDSTRIDE_ROUTE=conda, set-up uses none of this machine's libraries."
  fi
  printf '%s\n' "$tools" >"$build/tools"
}

compile() {
  cmake --build "$build" --parallel "$(job_count)" --target "$@" ||
    fail "The build failed. Run the command again to go on, or remove .gridstride/ to start afresh."
}

list_sources() {
  (cd "$root" && find "${sources[@]}" -name node_modules -prune -o -type f -print0 |
    LC_ALL=C sort -z | xargs -0 sha256sum)
}

# The quick test of every run. Change times also catch a file that was put back with an old date,
# and the library cache changes when packages do.
nothing_changed_since() {
  local location changed watched=("${sources[@]}")
  [[ -f $1 && -x $build/bin/grader ]] && IFS= read -r location <"$state/location" || return 1
  [[ -e /etc/ld.so.cache ]] && watched+=(/etc/ld.so.cache)
  changed=$(cd "$root" && find "${watched[@]}" -name node_modules -prune -o -cnewer "$1" -print -quit)
  [[ $location == "$root" && -z $changed ]]
}

# Ninja goes by modification times, so a changed file must not look older than what was built.
touch_changed() {
  [[ -f $1 ]] || return 0
  { grep -vxFf "$1" "$2" || true; } | cut -c 67- | (cd "$root" && xargs -r -d '\n' touch -c --)
}

# Whether those that have been built still start: an upgraded package may take a library away.
programs_start() {
  local program
  for program in "$build/bin/grader" "$build"/libexec/grader-*; do
    [[ ! -f $build/${program##*/}.built ]] || "$program" --version &>/dev/null || return 1
  done
}

# Builds only what grading a kernel needs. The stamp lists the sources' hashes, and is dated from before the build.
ensure_grader() {
  local stamp=$build/grader.built draft=$state/sources
  nothing_changed_since "$stamp" && return
  lock
  if ! nothing_changed_since "$stamp"; then
    install_tools
    list_sources >"$draft"
    if ! { cmp -s "$draft" "$stamp" && programs_start; }; then
      touch_changed "$stamp" "$draft"
      list_sources >"$draft"
      rm -f "$build"/*.built
      say "Building the grader. Later runs skip this."
      configure -DBUILD_TESTING=OFF
      compile grader
      has grader || say "Where a message says to run grader, type bin/grader, or add $root/bin to the end of PATH."
    fi
    mv "$draft" "$stamp"
  fi
  unlock
}

# ensure_fetched NAME-headers|NAME-library
ensure_fetched() {
  lock
  install_tools
  "fetch_${1##*-}" "${1%-*}"
  unlock
}

# ensure_target TARGET, after ensure_grader, which removes the stamp when a source changes.
ensure_target() {
  local stamp=$build/$1.built
  [[ -f $stamp ]] && return
  lock
  if [[ ! -f $stamp ]]; then
    install_tools
    [[ $1 == page ]] && install_node
    say "Building $1, which this command needs. Later runs skip this."
    compile "$1"
    touch "$stamp"
  fi
  unlock
}
