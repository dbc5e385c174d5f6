#!/usr/bin/env bash
# The recipe's build. rattler-build sets PREFIX, SRC_DIR and CPU_COUNT.
set -euo pipefail

libraries=$PREFIX
if [[ $(uname -m) == aarch64 ]]; then
  bash bin/lib/unpack_cmark.sh "$SRC_DIR/cmark"
  libraries+=";$SRC_DIR/cmark"
  install -D -m 644 cmark/share/doc/cmark-gfm/copyright "$PREFIX/share/doc/gridstride/cmark-gfm.txt"
fi

# No build type and no flags, so that the package is the program that CI tests.
unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
cmake -B build -G Ninja -DBUILD_TESTING=OFF -DGRIDSTRIDE_UNITY=ON \
  "-DCMAKE_INSTALL_PREFIX=$PREFIX" "-DCMAKE_PREFIX_PATH=$libraries" \
  "-DCMAKE_CXX_COMPILER=$PREFIX/bin/$(uname -m)-conda-linux-gnu-g++" \
  "-DGRIDSTRIDE_NVCC=$PREFIX/bin/nvcc" -DGRIDSTRIDE_TOOLS_IN_PREFIX=ON \
  "-DGRIDSTRIDE_USE_AVX2=$USE_AVX2"
cmake --build build --parallel "$CPU_COUNT" --target all page
GRIDSTRIDE_PRECOMPILE=1 cmake --install build
