#!/bin/sh
# Prints tensor.txt. Needs a card of compute capability 9.0, and nvcc.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

kernels() {
  awk '/^\/\/ <<</ { sub(/.*<<</, ""); sub(/>>>.*/, ""); sub(/,/, ""); shape = $0 }
       /^extern "C"/ && $5 !~ /^hangs/ { sub(/\(.*/, "", $5); print $5, shape }' tensor.cu wgmma.cu
}
{
  printf '#include <%s>\n' cstdio cstring numeric
  printf '#include "%s"\n' tensor.cu wgmma.cu
  echo 'int main(int, char** argv) {'
  echo '  void *out, *in; int n = 1000, ints[1000]; void* arguments[] = {&out, &in, &n};'
  echo '  std::iota(ints, ints + n, 0); cudaMalloc(&out, 4000); cudaMalloc(&in, 4000);'
  echo '  cudaMemcpy(in, ints, 4000, cudaMemcpyHostToDevice);'
  kernels | while read -r name grid block; do
    echo "  if (!strcmp(argv[1], \"$name\")) cudaLaunchKernel((void*)$name, $grid, $block, arguments);"
  done
  printf '%s\n' '  printf("%s %s\n", argv[1], cudaGetErrorName(cudaDeviceSynchronize()));' '}'
} >"$work/main.cu"
nvcc -w -arch=sm_90a -I. "$work/main.cu" -o "$work/main" >&2

echo "# Printed by record_tensor.sh on an $(nvidia-smi --query-gpu=name --format=csv,noheader)."
kernels | cut -d' ' -f1 | xargs -P8 -n1 timeout 20 "$work/main" 2>/dev/null | grep ' cuda' | sort
