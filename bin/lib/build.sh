# shellcheck shell=bash
# Builds the checkout at $root into .gridstride/, and knows when that is not needed.

state=${root:?}/.gridstride
build=$state/build
sources=(CMakeLists.txt cmake grader)

# shellcheck source=bin/lib/install.sh
source "$root/bin/lib/install.sh"

# One set-up at a time. The kernel frees the lock however its holder ends.
lock() {
  [[ $(uname -s) == Linux ]] ||
    fail "Gridstride runs on Linux. Use the dev container, WSL2 or Colab: see README.md."
  mkdir -p "$state" || fail "Copy the project to a folder that you can write in."
  exec 9>>"$state/lock"
  flock -n 9 || { say "Waiting for another set-up of this folder to finish..." && flock 9; } || true
  # CMake and conda both store absolute paths.
  if [[ $(cat "$state/location" 2>/dev/null) != "$root" ]]; then
    rm -rf "$build" "$state"/*/complete "$state"/*.built
    printf '%s\n' "$root" >"$state/location"
  fi
}

unlock() { exec 9>&-; }

# One job for each core, as far as each can have 1 GiB. A container's limits count.
job_count() {
  local jobs memory limit quota period file group
  jobs=$(nproc)
  memory=$(awk '/^MemAvailable:/ { print int($2 / 1024) }' /proc/meminfo)
  group=/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup)
  for file in {"$group",/sys/fs/cgroup}/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes; do
    limit=$(cat "$file" 2>/dev/null) || continue
    if [[ $limit != max ]] && ((limit / 1048576 < memory)); then memory=$((limit / 1048576)); fi
  done
  if read -r quota period 2>/dev/null </sys/fs/cgroup/cpu.max && [[ $quota != max ]]; then
    jobs=$((quota / period + 1 < jobs ? quota / period + 1 : jobs))
  fi
  jobs=$((memory / 1024 < jobs ? memory / 1024 : jobs))
  echo $((jobs > 0 ? jobs : 1))
}

# A build tree keeps the tools that it first found, so it starts afresh when they change.
configure() {
  local tools
  tools=$(printf '%s\n' "${tool_options[@]}")
  if [[ $(cat "$build/tools" 2>/dev/null) != "$tools" ]]; then rm -rf "$build" "$state"/*.built; fi
  if ! cmake -S "$root" -B "$build" -G Ninja "${tool_options[@]}" "$@" \
    "-DGRIDSTRIDE_WERROR=${GRIDSTRIDE_WERROR:-OFF}" >"$state/configure.log" 2>&1; then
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

# ensure_built grader|page. The stamp lists the sources' hashes, and is dated from before the build.
ensure_built() {
  local stamp=$state/$1.built draft=$state/sources
  nothing_changed_since "$stamp" && return
  lock
  if ! nothing_changed_since "$stamp"; then
    install_tools
    list_sources >"$draft"
    if ! { cmp -s "$draft" "$stamp" && "$build/bin/grader" --version &>/dev/null; }; then
      [[ $1 == page ]] && install_node
      touch_changed "$stamp" "$draft"
      list_sources >"$draft"
      rm -f "$stamp"
      say "Building the $1. Later runs skip this."
      configure -DBUILD_TESTING=OFF
      if [[ $1 == page ]]; then compile page; else compile all; fi
      has grader || say "Where a message says to run grader, type bin/grader, or add $root/bin to the end of PATH."
    fi
    mv "$draft" "$stamp"
  fi
  unlock
}
