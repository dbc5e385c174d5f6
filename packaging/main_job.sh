#!/usr/bin/env bash
# main_job.sh [GRADER]: uses an installed grader as a student and an instructor would, in a temporary
# folder. It fails if a command does, or if the grader had to compile anything of its own.
set -euo pipefail

grader=$(readlink -f "$(command -v "${1:-grader}")")
work=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; rm -rf "$work"' EXIT
export GRIDSTRIDE_CACHE=$work/cache

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# expect STATUS TEXT ARGUMENT...
expect() {
  local output status=0
  echo "grader ${*:3}"
  output=$("$grader" "${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $output == *"$2"* ]] ||
    fail "$output" "It exited with $status. Expected were $1 and the words: $2"
}

serve_the_page() {
  local address='http://127\.0\.0\.1:([0-9]+)(/[^ /]+/)' tries=100 reply
  echo "grader serve"
  "$grader" serve --no-open --port 0 >"$work/serve.log" 2>&1 &
  server=$!
  until [[ -f $work/serve.log && $(<"$work/serve.log") =~ $address ]]; do
    ((--tries > 0)) || fail "$(<"$work/serve.log")" "It gave no address."
    sleep 0.2
  done
  exec 3<>"/dev/tcp/127.0.0.1/${BASH_REMATCH[1]}"
  printf 'GET %s HTTP/1.1\r\nHost: 127.0.0.1:%s\r\nConnection: close\r\n\r\n' \
    "${BASH_REMATCH[2]}" "${BASH_REMATCH[1]}" >&3
  reply=$(cat <&3)
  [[ $reply == "HTTP/1.1 200"*"<script"* ]] || fail "${reply:0:500}" "That is not the page."
}

cd "$work"
expect 0 Ready doctor
expect 0 "" init "my course"
cd "my course"
expect 1 "cases passed" lesson1
cp solutions/lesson1/solution.cu exercises/lesson1.cu
expect 0 "cases passed" lesson1
for lesson in lesson2 lesson3 lesson11; do
  expect 0 "cases passed" "$lesson" "solutions/$lesson/solution.cu"
done

cat >overrun.cu <<'CUDA'
__global__ void fill(int* a) { a[threadIdx.x] = 1; }
int main() {
  int* a;
  cudaMalloc(&a, 31 * sizeof(int));
  fill<<<1, 32>>>(a);
  cudaDeviceSynchronize();
  cudaFree(a);
}
CUDA
expect 1 "overrun.cu:1: out-of-bounds" run overrun.cu
sed -i 's/31 \*/32 */' overrun.cu
expect 0 "" run overrun.cu
serve_the_page

mkdir -p "$work"/class/{right,wrong}
cp solutions/lesson1/solution.cu "$work/class/right/lesson1.cu"
echo "not CUDA" >"$work/class/wrong/lesson1.cu"
expect 0 "" class "$work/class" --lesson lesson1 --out "$work/marks"
if ! grep -qE '^right,.*,[1-9][0-9.]*\s*$' "$work/marks/grades.csv" ||
  ! grep -qE '^wrong,.*,0\s*$' "$work/marks/grades.csv"; then
  fail "$(<"$work/marks/grades.csv")" "These are not the marks."
fi

expect 0 "" all --prepare
! compgen -G "$GRIDSTRIDE_CACHE/builds/*" || fail "These should have come with the package."
echo "All is well."
