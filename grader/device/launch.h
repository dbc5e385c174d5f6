#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/finding.h"
#include "device/observer.h"
#include "device/stack_model.h"
#include "device/workload.h"
#include "gridstride/counters.h"

namespace gridstride::device {

// "thread 232 of block 3". With no shape, it leaves out the last coordinates if they are 0.
Message nameOf(const ThreadId& thread, const LaunchShape& shape);
Message nameOf(const ThreadId& thread);

class GridTree;
class Program;
struct ChildTerms;

// Gives the name that reports use for a source file named in PTX, or an empty string for one that
// is not the student's, such as a toolkit header. Findings unwind to the student's files.
using SourceNamer = std::function<std::string(const std::string& path)>;

struct Kernel {
  const ptx::Function* function = nullptr;  // its mangled name and parameters
  Program* program = nullptr;
  std::uint64_t staticSharedBytes = 0;
  SourceLine where;                // its first line
  std::vector<const Site*> waits;  // its lines that loop until a word of memory changes
  bool callsRuntime = false;       // the device's own, as it does to launch a kernel
};

// How a launch's blocks are grouped. With no clusters, each is a cluster of its own.
class Clusters {
 public:
  Clusters() = default;
  // A size that the kernel declares holds, whatever the shape says.
  Clusters(const Kernel& kernel, const LaunchShape& shape);

  Dim3 size() const { return size_; }
  Dim3 grid() const { return {blocks_.x / size_.x, blocks_.y / size_.y, blocks_.z / size_.z}; }
  // These give a block's rank in the grid.
  std::uint64_t blockOf(std::uint64_t cluster, std::uint32_t rankInCluster) const;
  std::uint64_t firstBlockOf(std::uint64_t block) const;

 private:
  std::uint64_t rankOf(Index3 block) const;

  Dim3 blocks_, size_;
};

struct Launch {
  LaunchShape shape;                              // one that the hardware would accept
  std::vector<std::vector<std::byte>> arguments;  // each of its parameter's size
  SourceLine where;                               // of the <<<>>>, if the student wrote it
  bool cooperative = false;                       // grid.sync() is allowed
  std::uint64_t heapBytes = 8 << 20;              // for malloc in kernels
  std::uint64_t stackBytes = 1 << 10;             // for alloca
  StackModel* stack = nullptr;                    // for a kernel that may recurse
  const ChildTerms* childTerms = nullptr;         // for one that calls the device's runtime
  GridTree* tree = nullptr;                       // which the device then sets

  // Warp instructions, after which the launch ends with a `timeout` finding.
  std::uint64_t budget = 200'000'000;
  // The same, counted from when a block last ended: it tells an endless launch from a large one.
  std::uint64_t blockBudget = ~std::uint64_t{0};
  // What the race check may hold. Past that, too, the launch ends with a `timeout`.
  std::uint64_t shadowBytes = ~std::uint64_t{0};
  bool count = false;      // fill in LaunchResult's counters and workload
  bool mayBeQuick = true;  // see quick/quick_runs.h
  unsigned threads = 0;    // of the host, for a quick run; 0 for one on each core
  std::vector<Observer*> observers;
  std::map<std::uint64_t, std::uint32_t>* conditionsSet = nullptr;  // by cudaGraphSetConditional
  std::function<void(std::string_view text)> print;                 // the kernel's printf
  std::function<void(std::uint64_t blocksDone)> progress;  // every million warp instructions or so
  Assembled assembled;                                     // for the time model
};

// How a launch ended. Each but Completed has a finding, and leaves a real GPU's context unusable.
enum class Outcome : std::uint8_t {
  Completed,
  IllegalAddress,
  MisalignedAddress,
  IllegalInstruction,
  Trap,
  Assertion,  // LaunchResult::errorOutput has the text that the hardware prints
  StackOverflow,
  Timeout,
};

struct LaunchResult : LaunchCounts {
  Outcome outcome = Outcome::Completed;
  std::vector<Finding> findings;  // first cause first, one for each code and line
  std::vector<Finding> cautions;
  std::string errorOutput;
  std::uint64_t warpInstructions = 0;  // spent of the budget
  Workload workload;
  bool quick = false;  // the engine did not have to run it
};

}  // namespace gridstride::device
