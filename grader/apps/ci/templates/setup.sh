#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. It builds the grader and the cases.
set -euo pipefail
cd /autograder/source

# Ubuntu 22.04's own CUDA is too old, so nvcc and the libraries come from conda-forge.
chmod +x tools/micromamba
export PATH="$PWD/tools:$PATH"
export GRIDSTRIDE_ROUTE=conda GRIDSTRIDE_YES=1 GRIDSTRIDE_CACHE="$PWD/cache"
bash gridstride/bin/grader all --prepare --course course

# Gradescope's kernel has no Landlock, so submissions are confined in a changed root. Its hard links
# are cheap now. In a container, each would first copy its file out of the image.
bash gridstride/bin/grader all --prepare-roots --course course ||
  echo "Each submission will lay out its own changed roots, which is slower."
