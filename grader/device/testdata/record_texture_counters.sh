#!/bin/sh
# Prints texture_counters.txt. Needs a GPU, nvcc and Nsight Compute's ncu.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

cat >"$work/main.cu" <<END
#include "texture_counters.cu"
int main() {
  Objects o;
  float *out, *in;
  cudaMalloc(&out, 128);
  cudaMalloc(&in, 16384);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc array{}, linear{cudaResourceTypeLinear}, pitched{cudaResourceTypePitch2D};
  cudaMallocArray(&array.res.array.array, &format, 64, 64, cudaArraySurfaceLoadStore);
  linear.res.linear = {in, format, 16384};
  pitched.res.pitch2D = {in, format, 64, 64, 256};
  cudaTextureDesc point{}, smooth{{}, cudaFilterModeLinear};
  cudaCreateTextureObject(&o.linear, &linear, &point, nullptr);
  cudaCreateTextureObject(&o.pitched, &pitched, &point, nullptr);
  cudaCreateTextureObject(&o.array, &array, &point, nullptr);
  cudaCreateTextureObject(&o.smooth, &array, &smooth, nullptr);
  cudaCreateSurfaceObject(&o.surface, &array);
$(sed -n 's/^PATTERN(\([A-Za-z]*\),.*/  \1<<<1, 32>>>(o, out);/p' texture_counters.cu)
  return cudaDeviceSynchronize();
}
END
nvcc -arch=native -I. "$work/main.cu" -o "$work/main"

metrics=l1tex__t_requests_pipe_tex_mem_texture.sum,l1tex__t_sectors_pipe_tex_mem_texture.sum
metrics=$metrics,l1tex__t_requests_pipe_tex_mem_surface.sum,l1tex__t_sectors_pipe_tex_mem_surface.sum
echo "# Printed by record_texture_counters.sh on an $(nvidia-smi --query-gpu=name --format=csv,noheader)."
echo '# kernel, texture requests, texture sectors, surface requests, surface sectors'
ncu --csv --clock-control none --metrics "$metrics" "$work/main" | awk -F'","' '
  $1 ~ /^"[0-9]/ {
    if (!($5 in seen)) order[++count] = $5
    seen[$5]
    gsub(/l1tex__t_|_pipe_tex_mem|\.sum/, "", $13)
    got[$5, $13] = $15 + 0
  }
  END {
    for (k = 1; k <= count; ++k) {
      name = order[k]
      print name, got[name, "requests_texture"], got[name, "sectors_texture"],
        got[name, "requests_surface"], got[name, "sectors_surface"]
    }
  }'
