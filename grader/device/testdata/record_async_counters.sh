#!/bin/sh
# Prints async_counters.txt. Needs a GPU, nvcc and Nsight Compute's ncu.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

nvcc -arch=sm_90 -DRECORD -include initializer_list async_counters.cu -o "$work/main"
metrics=l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum,l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ldgsts.sum
echo "# Printed by record_async_counters.sh on an $(nvidia-smi --query-gpu=name --format=csv,noheader)."
echo '# kernel, pattern, load sectors, bank conflicts, wavefronts of shared memory'
ncu --csv --clock-control none --metrics "$metrics,memory_l1_wavefronts_shared" "$work/main" | awk -F'","' '
    $1 ~ /^"[0-9]/ {
      value = $15
      gsub(/[",]/, "", value)
      if ($13 ~ /bank_conflicts/) conflicts = value + 0
      if ($13 ~ /sectors/) sectors = value + 0
      if ($13 ~ /wavefronts/) print $5, ++patterns[$5], sectors, conflicts, value + 0
    }'
