#!/bin/bash
# record.sh OUT STEP...   Records on this machine's card. A step is times, counters, micro,
# or one program such as micro/atomics. Everything is compiled first, in parallel.
set -u
out=$(realpath -m "$1"); shift
cd "$(dirname "$0")"
bin=$(mktemp -d)
trap 'rm -r "$bin"' EXIT
mkdir -p "$out"/{ladders,micro} "$bin"/{ladders,micro}

build() {
  local flags=(-arch=sm_90)
  case $1 in
    ladders/*) flags+=(-DLADDER_TIMING -Xptxas -v) ;;
  esac
  timeout 90 nvcc -std=c++17 -O2 -o "$bin/$1" "$1.cu" "${flags[@]}" > "$bin/$1.log" 2>&1 ||
    { echo "$1 does not compile"; head -20 "$bin/$1.log"; }
}

programs() {
  case $1 in
    times | counters) ls ladders/*.cu ;;
    micro) ls "$1"/*.cu ;;
    *) echo "$1" ;;
  esac | sed 's/\.cu$//'
}

# run FILE COMMAND...
run() { timeout 40 "${@:2}" > "$out/$1" 2>&1 || echo "$1: status $?"; }

metrics=gpu__time_duration.sum,smsp__inst_executed.sum,dram__bytes_read.sum,dram__bytes_write.sum
metrics+=,lts__t_sectors_op_read.sum,lts__t_sectors_op_write.sum,lts__t_sector_hit_rate.pct
metrics+=,l1tex__t_sector_hit_rate.pct,l1tex__data_pipe_lsu_wavefronts.sum
metrics+=,l1tex__data_pipe_lsu_wavefronts_mem_shared.sum,sm__inst_executed_pipe_tensor.sum
metrics+=,l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum,l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum
metrics+=,l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum,l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum
metrics+=,sm__warps_active.avg.pct_of_peak_sustained_active
metrics+=,sm__throughput.avg.pct_of_peak_sustained_elapsed

export -f build; export bin
for step; do programs "$step"; done | sort -u | xargs -P "$(nproc)" -I{} bash -c 'build {}'
echo "compiled at $SECONDS s"
{ date -u; nvidia-smi --query-gpu=name,driver_version,clocks.max.sm,clocks.max.mem --format=csv
  nvcc --version | tail -2; } > "$out/card.txt"

for step; do
  for program in $(programs "$step"); do
    case $step in
      times)
        cp "$bin/$program.log" "$out/$program.ptxas"
        run "$program.small" "$bin/$program"
        run "$program.large" "$bin/$program" --large ;;
      counters)
        timeout 60 nvcc -std=c++17 -O2 -arch=sm_90 -o "$bin/$program.plain" "$program.cu" & ;;
      *) run "$program.txt" "$bin/$program" ;;
    esac
  done
  if [ "$step" = counters ]; then
    wait
    for program in $(programs counters); do
      run "$program.ncu" ncu --clock-control none --csv --page raw --print-units base \
        --metrics "$metrics" "$bin/$program.plain"
    done
  fi
  echo "$step done at $SECONDS s"
done
