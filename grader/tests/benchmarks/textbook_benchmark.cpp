// `grader run` on programs as students copy them from books, beside `nvcc -O2` building them.
// Usage: textbook_benchmark [time] [memory] [tenfold]; all three by default. It exits with 1
// if a target is missed.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <map>

#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/layout.h"
#include "tests/benchmarks/peak_memory.h"
#include "tests/benchmarks/plain_way.h"
#include "tests/helpers/source_tree.h"
#include "toolchain/toolkit.h"

namespace gridstride::benchmarks {
namespace {

using Words = std::vector<std::string>;

constexpr double kMostBuilds = 3, kMostBuildsInTheMean = 2, kMostOfDevice = 2;
constexpr double kMostAtTenfold = 12;  // leaves room for caches, and for a busy machine

struct Textbook {
  Words program;  // the file, and its options
  Words tenfold;  // the same, with ten times the work
};

const std::vector<Textbook> kTextbooks = {
    {{"product.cu"}, {"product.cu", "-DN=1103"}},
    {{"product.cu", "-DTILED"}, {"product.cu", "-DTILED", "-DN=1103"}},
    {{"product.cu", "-DBUFFERED"}, {"product.cu", "-DBUFFERED", "-DN=1104"}},
    {{"timed.cu"}, {"timed.cu", "-DN=3238"}},
    {{"timed.cu", "-DIN_PLACE"}, {"timed.cu", "-DIN_PLACE", "-DN=3238"}},
    {{"tensor.cu"}, {"tensor.cu", "-DN=1088"}},
    {{"tensor.cu", "-DTILED"}, {"tensor.cu", "-DTILED", "-DN=1088"}},
    {{"warpgroup.cu", "-arch=sm_90a"}, {"warpgroup.cu", "-arch=sm_90a", "-DSIDE=1088"}},
    {{"cluster.cu", "-arch=sm_90"}, {"cluster.cu", "-arch=sm_90", "-DCOUNT=41943040"}},
    {{"library.cu", "-lcublas", "-lcurand"}, {"library.cu", "-lcublas", "-lcurand", "-DN=2206"}},
    {{"stencil.cu"}, {"stencil.cu", "-DN=810"}},
    {{"graph.cu"}, {"graph.cu", "-DSTEPS=5000"}},
    {{"blur.cu"}, {"blur.cu", "-DN=3238"}},
    {{"children.cu", "-rdc=true"}, {"children.cu", "-rdc=true", "-DLONGEST=81920"}},
    {{"forces.cu"}, {"forces.cu", "-DN=12953"}},
    {{"forces.cu", "-DTILED", "-DN=3072"}, {"forces.cu", "-DTILED", "-DN=9715"}},
    {{"histogram.cu"}, {"histogram.cu", "-DMEGABYTES=640"}},
    {{"histogram.cu", "-DSHARED"}, {"histogram.cu", "-DSHARED", "-DMEGABYTES=640"}},
};

// Each is a new edit, so that nothing of the program itself comes from a cache.
sandbox::Command commandFor(Words tool, const Words& program) {
  static auto edit = std::chrono::system_clock::now().time_since_epoch().count();
  tool.insert(tool.end(), program.begin(), program.end());
  tool.push_back(fmt::format("-DEDIT={}", ++edit));
  return {.argv = std::move(tool),
          .directory = test::sourcePath("grader/tests/benchmarks/testdata/textbook")};
}

sandbox::Command graderRun(const Words& program) {
  return commandFor({graderProgram(), "run"}, program);
}

sandbox::Command nvccBuild(const Words& program, const fs::path& executable) {
  const toolchain::Toolkit& toolkit = toolchain::findToolkit();
  return commandFor({toolkit.nvcc, "-O2", "-ccbin", toolkit.nvccCompiler, "-L", toolkit.libraryDir,
                     "-o", executable},
                    program);
}

double medianOfThree(const auto& measure) {
  std::array<double, 3> values{};
  std::ranges::generate(values, measure);
  std::ranges::sort(values);
  return values[1];
}

bool allMet = true;

std::string against(double ratio, double most) {
  allMet = allMet && ratio <= most;
  return fmt::format("{:.2f}{}", ratio, ratio <= most ? "" : " MISSED");
}

void printRow(const Words& cells) {
  fmt::print("| {} |\n", fmt::join(cells, " | "));
  std::fflush(stdout);
}

void printHead(const Words& cells) {
  fmt::print("\n");
  printRow(cells);
  printRow(Words(cells.size(), "---"));
}

std::string titleOf(const Words& program) { return fmt::format("`{}`", fmt::join(program, " ")); }
std::string inSeconds(double seconds) { return fmt::format("{:.2f} s", seconds); }
std::string inMebibytes(double mebibytes) { return fmt::format("{:.0f} MiB", mebibytes); }

void compareTimes() {
  printHead({"Program", "`nvcc -O2`", "`grader run`", "Ratio (at most 3)"});
  const TempDir folder;
  double logs = 0;
  for (const Textbook& book : kTextbooks) {
    const Words& program = book.program;
    const double build = medianOfThree([&] { return secondsOf(nvccBuild(program, folder / "a")); });
    const double run = medianOfThree([&] { return secondsOf(graderRun(program)); });
    logs += std::log(run / build);
    printRow(
        {titleOf(program), inSeconds(build), inSeconds(run), against(run / build, kMostBuilds)});
  }
  const double mean = std::exp(logs / static_cast<double>(kTextbooks.size()));
  printRow({"Geometric mean (at most 2)", "", "", against(mean, kMostBuildsInTheMean)});
}

void compareMemory() {
  constexpr double kArray = 640;
  printHead({"Program", "Device memory", "Its own host arrays", "Peak", "Ratio (at most 2)"});
  for (const auto& [program, own] : {std::pair{Words{"large.cu"}, 0.0},
                                     {{"large.cu", "-DMANAGED"}, 0.0},
                                     {{"large.cu", "-DHOST_COPY"}, kArray},
                                     {{"histogram.cu", "-DSHARED", "-DMEGABYTES=640"}, kArray}}) {
    const double peak = peakMebibytesOf(graderRun(program));
    printRow({titleOf(program), inMebibytes(kArray), inMebibytes(own), inMebibytes(peak),
              against((peak - own) / kArray, kMostOfDevice)});
  }
}

void compareTenfold() {
  printHead({"Ten times the work", "Time", "Ratio", "Peak", "Ratio"});
  const auto measure = [](const Words& program) {
    const auto start = std::chrono::steady_clock::now();
    const double peak = peakMebibytesOf(graderRun(program));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return std::pair(taken.count(), peak);
  };
  for (const auto& [program, tenfold] : kTextbooks) {
    const auto [time, peak] = measure(program);
    const auto [longer, higher] = measure(tenfold);
    printRow({titleOf(tenfold), inSeconds(longer), against(longer / time, kMostAtTenfold),
              inMebibytes(higher), against(higher / peak, kMostAtTenfold)});
  }
}

bool runTextbooks(Words names) {
  const std::map<std::string, void (*)()> tables = {
      {"time", compareTimes}, {"memory", compareMemory}, {"tenfold", compareTenfold}};
  if (names.empty()) names = {"time", "memory", "tenfold"};
  secondsOf(graderRun({"stencil.cu", "-DSTEPS=1"}));  // builds what is built on first use
  for (const std::string& name : names) {
    if (!tables.contains(name)) throw Error("there is no table " + name);
    tables.at(name)();
  }
  return allMet;
}

}  // namespace
}  // namespace gridstride::benchmarks

int main(int argc, char** argv) try {
  return gridstride::benchmarks::runTextbooks({argv + 1, argv + argc}) ? 0 : 1;
} catch (const gridstride::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
