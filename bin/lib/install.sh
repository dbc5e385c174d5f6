# shellcheck shell=bash
# Finds or installs the compilers and libraries: with apt, or into a conda-forge environment.

conda_env=${state:?}/env

# Each of Debian's packages, and a header that shows that it is there.
apt_libraries=(
  libarchive-dev:archive.h libcli11-dev:CLI/CLI.hpp libcmark-gfm-dev:cmark-gfm.h
  libcmark-gfm-extensions-dev:cmark-gfm-core-extensions.h libcpp-httplib-dev:httplib.h
  libdw-dev:elfutils/libdwfl.h libffi-dev:ffi.h libfmt-dev:fmt/core.h libgmock-dev:gmock/gmock.h
  libgtest-dev:gtest/gtest.h libicu-dev:unicode/messagepattern.h libpugixml-dev:pugixml.hpp
  libseccomp-dev:seccomp.h libssl-dev:openssl/evp.h libyaml-cpp-dev:yaml-cpp/yaml.h
  libeigen3-dev:eigen3/Eigen/Core nlohmann-json3-dev:nlohmann/json.hpp
)

case $(uname -m) in
  aarch64) conda_platform=linux-aarch64 ;;
  *) conda_platform=linux-64 ;;
esac
conda_packages=(
  cuda-nvcc-impl "gxx_impl_$conda_platform=14" "sysroot_$conda_platform>=2.28" "cmake>=3.22" ninja
  cli11=2 "cpp-httplib<0.53" elfutils "fmt<13" gtest=1 icu libarchive libffi libseccomp
  eigen=3.4 nlohmann_json=3 openssl=3 pugixml yaml-cpp
)
if [[ $conda_platform == linux-64 ]]; then conda_packages+=(cmark-gfm); fi

say() { printf 'gridstride: %s\n' "$1" >&2; }

fail() {
  say "$1"
  exit 2
}

has() { command -v "$1" >/dev/null; }

# at_least MINIMUM VERSION
at_least() { [[ -n $2 && $(printf '%s\n' "$1" "$2" | sort -V | head -n 1) == "$1" ]]; }

version_of() { "$@" 2>/dev/null | grep -oE '[0-9]+(\.[0-9]+)+' | head -n 1 || true; }

# Only whether there is one. The grader chooses among them.
has_nvcc() {
  local nvcc
  for nvcc in ${GRIDSTRIDE_CUDA:+"$GRIDSTRIDE_CUDA/bin/nvcc"} nvcc /usr/local/cuda/bin/nvcc; do
    at_least 12 "$(version_of "$nvcc" --version)" && return
  done
}

# conda and micromamba are often shell functions, which a script sees only through these variables.
find_conda() {
  local client
  for client in micromamba mamba conda "${MAMBA_EXE-}" "${CONDA_EXE-}" ~/.local/bin/micromamba; do
    if [[ -n $client ]]; then command -v "$client" && return; fi
  done
  return 1
}

missing_apt_packages() {
  local entry
  at_least 3.22 "$(version_of cmake --version)" || echo cmake
  has ninja || echo ninja-build
  has pkg-config || echo pkg-config
  if ! at_least 11 "$(version_of g++ -dumpfullversion)"; then
    printf '%s\n' g++ "${apt_libraries[@]%:*}"
    return
  fi
  for entry in "${apt_libraries[@]}"; do
    printf '#if !__has_include(<%s>)\n%s\n#endif\n' "${entry#*:}" "${entry%:*}"
  done | g++ -E -P -x c++ -
}

# apt_offers PACKAGE MINIMUM
apt_offers() {
  if ((EUID == 0)) && has apt-get && ! compgen -G '/var/lib/apt/lists/*_Packages*' >/dev/null; then
    apt-get -q update || true
  fi
  at_least "$2" "$(LC_ALL=C apt-cache policy "$1" 2>/dev/null |
    sed -n 's/^ *Candidate: \([0-9]*:\)\{0,1\}\([0-9]\)/\2/p')"
}

# agrees QUESTION. No, where there is nobody to ask.
agrees() {
  local answer
  [[ ${GRIDSTRIDE_YES-} == 1 ]] && return
  [[ -t 2 ]] && (: </dev/tty) 2>/dev/null || return 1
  read -r -p "gridstride: $1 [Y/n] " answer </dev/tty || return 1
  [[ -z $answer || $answer == [yY]* ]]
}

may_use_sudo() { has sudo && agrees "install these with sudo apt-get? $*"; }

# Fails if there is no apt, no right to use it, or no such package.
apt_install() {
  local run=(env DEBIAN_FRONTEND=noninteractive)
  has apt-get || return 1
  if ((EUID != 0)); then
    may_use_sudo "$@" && sudo true || return 1
    run=(sudo "${run[@]}")
  fi
  say "Installing with apt: $*"
  "${run[@]}" dpkg --configure -a || true # finishes an interrupted installation
  "${run[@]}" apt-get -q update || true   # one unreachable source need not stop it
  "${run[@]}" apt-get -q -y -o DPkg::Lock::Timeout=600 install --no-install-recommends "$@"
}

# conda_run create|install PREFIX PACKAGE... Downloads stay in the checkout until it has succeeded.
conda_run() {
  local client
  client=$(find_conda) || return 1
  CONDA_PKGS_DIRS=$state/downloads "$client" "$1" --yes --prefix "$2" --override-channels \
    --channel conda-forge "${@:3}" || return 1
  rm -rf "$state/downloads"
}

# conda writes the prefix into gcc's specs as it is, where a space would end the argument.
mend_gcc_specs() {
  local specs text
  for specs in "$1"/lib/gcc/*/*/specs; do
    [[ -f $specs ]] || continue
    text=$(<"$specs")
    rm "$specs"
    printf '%s\n\n' "${text//"$1"/"${1// /\\ }"}" >"$specs"
  done
}

# conda_create PREFIX PACKAGE... An environment counts only once it is whole.
conda_create() {
  local wanted="${*:2}"
  [[ $(cat "$1/complete" 2>/dev/null) == "$wanted" ]] && return
  # The lock under another spelling. Some of the compiler's headers differ in letter case alone.
  [[ ! -e $state/LOCK ]] || fail "This disk does not tell capitals from small letters, which the compiler needs. Under WSL2, move this folder out of /mnt, into your Linux home folder."
  say "Installing from conda-forge into ${1#"$root"/}"
  rm -rf "$1"
  conda_run create "$@" || fail "The installation from conda-forge failed. Run the command again."
  mend_gcc_specs "$1"
  printf '%s\n' "$wanted" >"$1/complete"
}

# CUDA 13 needs driver 580 or later. An environment keeps the version that it has.
cuda_for_driver() {
  local driver
  grep -os 'cuda-version=[0-9.]*' "$conda_env/complete" && return
  driver=$(version_of nvidia-smi --query-gpu=driver_version --format=csv,noheader)
  if [[ -z $driver ]] || at_least 580 "$driver"; then
    echo cuda-version=13.0
  else
    echo cuda-version=12.9
  fi
}

# The one library that conda-forge lacks for Arm. Without apt, CMake looks for the user's own.
add_cmark() {
  [[ $conda_platform == linux-64 || -f $conda_env/lib/libcmark-gfm.a ]] && return
  if has apt-get; then
    say "Unpacking cmark-gfm from this system's packages, as conda-forge has none for Arm."
    bash "$root/bin/lib/unpack_cmark.sh" "$conda_env" ||
      fail "apt could not download cmark-gfm. Run the command again."
  elif [[ -z ${CMAKE_PREFIX_PATH-} ]]; then
    fail "conda-forge has no cmark-gfm for Arm. Install it in a folder of its own, and export that as CMAKE_PREFIX_PATH."
  fi
}

use_conda() {
  conda_create "$conda_env" "$(cuda_for_driver)" "${conda_packages[@]}"
  add_cmark
  export PATH=$conda_env/bin:$PATH
  unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS # of another environment that may be active
  tool_options=(
    "-DCMAKE_CXX_COMPILER=$conda_env/bin/$(uname -m)-conda-linux-gnu-g++"
    "-DCMAKE_PREFIX_PATH=$conda_env" "-DGRIDSTRIDE_NVCC=$conda_env/bin/nvcc"
    "-DGRIDSTRIDE_ENVIRONMENT=$(sha256sum <"$conda_env/complete" | cut -c 1-16)"
  )
}

use_system() {
  # shellcheck disable=SC2034 # read by build.sh
  tool_options=("-DCMAKE_CXX_COMPILER=$(command -v g++)")
}

# shellcheck disable=SC2016 # a command to show, not to run
conda_command='"${SHELL}" <(curl -L micro.mamba.pm/install.sh)'

give_command() {
  say "$1 Run this, then try again:"
  printf '\n    %s\n\n' "$2" >&2
  exit 2
}

# Leaves the tools on PATH, and CMake's options for them in tool_options.
install_tools() {
  local missing route=${GRIDSTRIDE_ROUTE-}
  [[ $route =~ ^(apt|conda|)$ ]] || fail "GRIDSTRIDE_ROUTE must be apt or conda."
  if [[ -z $route && -f $conda_env/complete ]]; then
    use_conda
    return
  fi
  if [[ $route != conda ]]; then
    mapfile -t missing < <(missing_apt_packages)
    # apt's own toolkit is gigabytes, so it comes second to conda-forge's.
    if ! has_nvcc; then
      missing+=(nvidia-cuda-toolkit)
      { [[ $route == apt ]] || ! find_conda >/dev/null; } && apt_offers nvidia-cuda-toolkit 12 ||
        route=conda
    fi
  fi
  if [[ $route != conda ]]; then
    if ((${#missing[@]} == 0)) || apt_install "${missing[@]}"; then
      use_system
      return
    fi
    if has apt-get && { [[ $route == apt ]] || ! find_conda >/dev/null; }; then
      give_command "Some packages are missing." \
        "sudo apt-get update && sudo apt-get install --no-install-recommends ${missing[*]}"
    fi
  fi
  find_conda >/dev/null || give_command \
    "nvcc and the libraries come from conda-forge, which needs micromamba, mamba or conda." \
    "$conda_command"
  use_conda
}

has_node() {
  [[ -f $state/node/complete ]] && export PATH=$state/node/bin:$PATH
  has npm && at_least 18 "$(version_of node --version)"
}

install_node() {
  has_node && return
  if [[ ! -f $conda_env/complete ]] && apt_offers nodejs 18 && apt_install nodejs npm && has_node; then
    return
  fi
  find_conda >/dev/null ||
    give_command "The page is built with Node.js 18 or later, which micromamba can install." \
      "$conda_command"
  conda_create "$state/node" "nodejs>=20"
  has_node
}
