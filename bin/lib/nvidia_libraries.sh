# shellcheck shell=bash
# Adds NVIDIA's cuBLAS, cuRAND or cuFFT to the checkout's conda environment. With any other toolkit
# these do nothing, and the grader says what is missing.

# Where conda-forge puts the toolkit's headers and libraries.
conda_toolkit() { echo "${conda_env:?}"/targets/*; }

uses_conda() { [[ " ${tool_options[*]-} " == *"-DGRIDSTRIDE_NVCC=$conda_env/"* ]]; }

# fetch_headers NAME. They are under 1 MB; the library that they depend on is hundreds.
fetch_headers() {
  if ! uses_conda || [[ -f $(conda_toolkit)/include/$1.h ]]; then return; fi
  say "Fetching the headers of $1 from conda-forge."
  conda_run install "$conda_env" --no-deps "$(cuda_for_driver)" "lib$1-dev" ||
    fail "The headers could not be fetched. Run the command again."
}

# fetch_library NAME, for a GPU.
fetch_library() {
  if ! uses_conda || [[ -f $(conda_toolkit)/lib/lib$1.so ]]; then return; fi
  agrees "a run on the GPU needs NVIDIA's lib$1, which is hundreds of MB. Fetch it from conda-forge?" ||
    fail "A run on the GPU needs NVIDIA's lib$1, which is hundreds of MB. To fetch it, run the command again with GRIDSTRIDE_YES=1 set."
  conda_run install "$conda_env" "$(cuda_for_driver)" "lib$1" "lib$1-dev" ||
    fail "The library could not be fetched. Run the command again."
}

# The tests use all three.
fetch_all_headers() {
  local name
  for name in cublas curand cufft; do fetch_headers "$name"; done
}
