// What `grader run` costs outside the simulator: host code beside native -O2, and a program that
// does little beside nvcc's build of it. It exits with 1 if a bar is missed.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "tests/benchmarks/plain_way.h"
#include "tests/helpers/run_grader.h"
#include "tests/helpers/source_tree.h"
#include "toolchain/toolkit.h"

namespace gridstride::benchmarks {
namespace {

constexpr double kMostOfNative = 2;  // in the geometric mean
constexpr double kMostOfBuild = 0.75;
constexpr int kRuns = 3;

constexpr const char* kLittleProgram = R"(#include <stdio.h>
__global__ void twice(int* p) { p[threadIdx.x] = 2 * threadIdx.x; }
int main() {
  int h[32], *d;
  cudaMalloc(&d, sizeof h);
  twice<<<1, 32>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  printf("%d\n", h[31]);
  cudaFree(d);
}
)";

sandbox::Outcome succeeding(const sandbox::Command& command) {
  sandbox::Outcome outcome = sandbox::run(command);
  if (!outcome.succeeded()) throw Error(outcome.out + outcome.err);
  return outcome;
}

bool measureLoops(const TempDir& folder) {
  const fs::path source = test::sourcePath("grader/tests/benchmarks/testdata/host_loops.cu");
  secondsOf({.argv = {toolchain::findToolkit().hostCompiler, "-O2", "-x", "c++", source, "-o",
                      folder / "native"}});
  const sandbox::Outcome native = succeeding({.argv = {folder / "native"}});
  const sandbox::Outcome ours = succeeding(test::graderCommand(folder.path(), {"run", source}));
  if (!ours.err.starts_with(native.err)) throw Error("the results differ: " + ours.err);
  std::istringstream nativeTimes(native.out), ourTimes(ours.out);
  double product = 1, plain = 0, checked = 0;
  int count = 0;
  for (std::string name; nativeTimes >> name >> plain && ourTimes >> name >> checked; ++count) {
    fmt::print("{:<20} {:6.1f} ms native, {:6.1f} ms checked: {:.1f} times\n", name, plain, checked,
               checked / plain);
    product *= checked / plain;
  }
  const double mean = std::pow(product, 1.0 / count);
  fmt::print("{:.2f} times in the geometric mean (at most {})\n", mean, kMostOfNative);
  return mean <= kMostOfNative;
}

double leastSeconds(const sandbox::Command& command) {
  std::vector<double> times(kRuns);
  std::ranges::generate(times, [&] { return secondsOf(command); });
  return std::ranges::min(times);
}

bool measureFixedCost(const TempDir& folder, const char* name, const std::string& headers) {
  writeFile(folder / "a.cu", headers + kLittleProgram);
  const toolchain::Toolkit& toolkit = toolchain::findToolkit();
  const double build = leastSeconds(
      {.argv = {toolkit.nvcc, "-ccbin", toolkit.nvccCompiler, "-O2", "a.cu", "-o", "a"},
       .directory = folder.path()});
  const double ours = leastSeconds(test::graderCommand(folder.path(), {"run", "a.cu"}));
  fmt::print("{:<20} {:.2f} s, {:.2f} of nvcc's {:.2f} s (at most {})\n", name, ours, ours / build,
             build, kMostOfBuild);
  return ours / build <= kMostOfBuild;
}

bool run() {
  const TempDir folder;
  bool met = measureLoops(folder);
  met = measureFixedCost(folder, "C headers", "") && met;
  return measureFixedCost(
             folder, "C++ headers",
             "#include <chrono>\n#include <iostream>\n#include <vector>\nusing namespace std;\n") &&
         met;
}

}  // namespace
}  // namespace gridstride::benchmarks

int main() try {
  return gridstride::benchmarks::run() ? 0 : 1;
} catch (const gridstride::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
