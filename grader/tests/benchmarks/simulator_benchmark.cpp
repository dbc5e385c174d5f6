// The simulator, with every check on, beside Oclgrind and a plain loop on the same three kernels.
// It runs them as `grader run` does, through the worker and the runtime. Needs oclgrind-kernel.
// It exits with 1 if vector addition misses its target.
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <iostream>
#include <sstream>

#include "base/error.h"
#include "base/files.h"
#include "cuda/cuda_library.h"
#include "cuda/session.h"
#include "device/ptx/parser.h"
#include "sandbox/process.h"
#include "tests/helpers/source_tree.h"
#include "toolchain/compilation.h"

namespace gridstride {
namespace {

using toolchain::Mode;

constexpr double kLeastSpeedOfAddition = 500;  // against Oclgrind, in the default build

struct Workload {
  std::string kernel;
  int size;
  int tenfoldSize;  // about ten times the work
  double work(int n) const { return kernel == "product" ? 1.0 * n * n * n : n; }
};

struct Measure {
  double ms = 0, loopMs = 0, mebibytes = 0;
};

fs::path dataFile(const std::string& name) {
  return test::sourcePath("grader/tests/benchmarks/testdata") / name;
}

// Runs in a process of its own, so that the peak memory is this run's: the simulator's and the
// worker's together.
void simulate(const fs::path& object, const fs::path& ptxFile, const std::string& kernel,
              const std::string& size) {
  const toolchain::Toolkit& toolkit = toolchain::findToolkit();
  const auto module = std::make_shared<ptx::Module>(ptx::parse(readFile(ptxFile)));
  cuda::SessionOptions options;
  options.modules = {module};
  options.namer = [](const std::string& path) { return path.ends_with(".cu") ? path : ""; };
  options.virtualClocks = false;
  options.count = !module->debug;
  options.budget = cuda::SessionOptions::kNoBudget;
  options.object = object;
  options.cudaLibrary = cuda::cudaLibraryFor(toolkit, Backend::Simulator);
  options.readable = toolkit.runtimeFiles;
  options.unconfined = sandbox::Unconfined::GoOn;
  cuda::Session session(std::move(options));
  const cuda::Ending ending = session.runMain(std::vector<std::string>{"kernels", kernel, size});
  if (ending.status != 0 || !session.findings().empty())
    throw Error(kernel + " did not run cleanly");
  rusage self{}, worker{};
  getrusage(RUSAGE_SELF, &self);
  getrusage(RUSAGE_CHILDREN, &worker);
  std::cout << session.standardOutput() << (self.ru_maxrss + worker.ru_maxrss) / 1024.0 << '\n';
}

sandbox::Outcome runToEnd(std::vector<std::string> argv) {
  sandbox::Outcome outcome = sandbox::run({std::move(argv), sandbox::currentEnvironment()});
  if (!outcome.succeeded() || !outcome.err.empty())
    throw Error(outcome.describe(Message::plain("it")).text() + outcome.err);
  return outcome;
}

// The kernels, built in one way.
class Simulated {
 public:
  explicit Simulated(Mode mode)
      : compilation_(toolchain::findToolkit(),
                     {toolchain::readSource(dataFile("simulator_kernels.cu"), "kernels.cu")},
                     {.flags = {"-Xcompiler", "-O2"}, .unconfined = sandbox::Unconfined::GoOn}),
        build_(compilation_.object(
            mode, {cuda::cudaLibraryFor(toolchain::findToolkit(), Backend::Simulator)})) {
    if (!build_.ok()) throw Error(build_.errors[0].message.text());
    writeFile(folder_ / "kernels.ptx", build_.ptx[0]);
  }

  // The median of five programs.
  Measure measure(const std::string& kernel, int size) const {
    std::array<Measure, 5> all;
    for (Measure& each : all) {
      std::istringstream line(runToEnd({fs::read_symlink("/proc/self/exe"), build_.object,
                                        folder_ / "kernels.ptx", kernel, std::to_string(size)})
                                  .out);
      line >> each.ms >> each.loopMs >> each.mebibytes;
    }
    std::ranges::sort(all, {}, &Measure::ms);
    return all[all.size() / 2];
  }

 private:
  toolchain::Compilation compilation_;
  toolchain::Build build_;
  TempDir folder_;
};

Measure runOclgrind(const std::string& kernel, int n) {
  const bool square = kernel == "product";
  const int bytes = 4 * (square ? n * n : n);
  const TempDir folder;
  writeFile(folder / "run.sim",
            fmt::format("kernels.cl\n{0}\n{1} {2} 1\n{3} 1\n<size={4} fill=1 float>\n"
                        "<size={4} fill=1 float>\n<size={4} noinit float>\n<size=4 int> {1}\n",
                        kernel, n, square ? n : 1, square ? "16 16" : "256 1", bytes));
  fs::copy(dataFile("simulator_kernels.cl"), folder / "kernels.cl");
  const auto start = std::chrono::steady_clock::now();
  const sandbox::Outcome outcome =
      runToEnd({"env", "-C", folder.path(), "oclgrind-kernel", "--num-threads", "1", "--data-races",
                "--uninitialized", "run.sim"});
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  return {taken.count(), 0, outcome.peakMemoryBytes / 1048576.0};
}

bool compare() {
  bool met = true;
  const Simulated optimised(Mode::Optimised), debug(Mode::Debug);
  std::cout
      << "| Kernel | Plain loop | Oclgrind | `--profile` | Default build | Ten times the work |\n"
      << "|---|---|---|---|---|---|\n";
  for (const Workload& load : {Workload{"add", 1 << 20, 10 << 20}, Workload{"product", 128, 272},
                               Workload{"sum", 1 << 18, 10 << 18}}) {
    // One block's run is what Oclgrind needs to start and to compile, and is taken off.
    Measure theirs = runOclgrind(load.kernel, load.size);
    theirs.ms -= runOclgrind(load.kernel, load.kernel == "product" ? 16 : 256).ms;
    const Measure fast = optimised.measure(load.kernel, load.size);
    const Measure slow = debug.measure(load.kernel, load.size);
    const Measure large = optimised.measure(load.kernel, load.tenfoldSize);
    const double toTen = 10 * load.work(load.size) / load.work(load.tenfoldSize);
    std::cout << fmt::format(
                     "| {} | {:.2f} ms | {:.1f} s, {:.0f} MiB | {:.1f} ms ({:.0f} times as fast), "
                     "{:.0f} MiB | {:.1f} ms ({:.0f} times) | {:.1f} times the time, {:.0f} MiB |",
                     load.kernel, fast.loopMs, theirs.ms / 1000, theirs.mebibytes, fast.ms,
                     theirs.ms / fast.ms, fast.mebibytes, slow.ms, theirs.ms / slow.ms,
                     large.ms / fast.ms * toTen, large.mebibytes)
              << '\n'
              << std::flush;
    if (load.kernel == "add") met = theirs.ms / slow.ms >= kLeastSpeedOfAddition;
  }
  if (!met) std::cout << "MISSED: addition is not " << kLeastSpeedOfAddition << " times as fast\n";
  return met;
}

}  // namespace
}  // namespace gridstride

int main(int argc, char** argv) {
  try {
    if (argc == 5) {
      gridstride::simulate(argv[1], argv[2], argv[3], argv[4]);
    } else {
      return gridstride::compare() ? 0 : 1;
    }
  } catch (const gridstride::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
