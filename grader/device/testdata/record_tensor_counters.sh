#!/bin/sh
# Prints tensor_counters.txt. Needs a card of compute capability 9.0, nvcc and Nsight Compute's ncu.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

{
  echo '#include "tensor_counters.cu"'
  echo 'int main() {'
  echo '  void *out, *in; int n = 1000; void* arguments[] = {&out, &in, &n};'
  echo '  cudaMalloc(&out, 65536); cudaMalloc(&in, 65536); cudaMemset(in, 0, 65536);'
  sed -En 's/^(FRAGMENTS|INLINE)\(([^,]*),.*/  cudaLaunchKernel((void*)\2, 2, 128, arguments);/p' tensor_counters.cu
  echo '  return cudaDeviceSynchronize();'
  echo '}'
} >"$work/main.cu"
nvcc -w -arch=sm_90a -I. "$work/main.cu" -o "$work/main" >&2

metrics=memory_l1_wavefronts_shared,memory_l1_wavefronts_shared_ideal,sm__inst_executed_pipe_tensor.sum
for name in requests_pipe_lsu_mem_global_op_ld sectors_pipe_lsu_mem_global_op_ld \
  requests_pipe_lsu_mem_global_op_st sectors_pipe_lsu_mem_global_op_st; do
  metrics=$metrics,l1tex__t_$name.sum
done
metrics=$metrics,'regex:sm__ops_path_tensor_src_([a-z]*[0-9]*|(bf16|tf32)_dst_fp32)\.sum$'
echo "# Printed by record_tensor_counters.sh on an $(nvidia-smi --query-gpu=name --format=csv,noheader)."
echo '# kernel, load requests, load sectors, store requests, store sectors, bank conflicts, tensor instructions, tensor operations'
ncu --csv --clock-control none --metrics "$metrics" "$work/main" |
  awk -F'","' '
    NR > 1 && $1 ~ /^"[0-9]/ {
      if (!($5 in seen)) order[++count] = $5
      seen[$5]
      value = $15
      gsub(/[",]/, "", value)
      metric = $13
      gsub(/l1tex__t_|_pipe_lsu_mem_global_op|memory_l1_|sm__|_src_.*|\.sum/, "", metric)
      got[$5, metric] += value
    }
    END {
      for (k = 1; k <= count; ++k) {
        name = order[k]
        print name, got[name, "requests_ld"], got[name, "sectors_ld"], got[name, "requests_st"],
          got[name, "sectors_st"], got[name, "wavefronts_shared"] - got[name, "wavefronts_shared_ideal"],
          got[name, "inst_executed_pipe_tensor"], got[name, "ops_path_tensor"]
      }
    }'
