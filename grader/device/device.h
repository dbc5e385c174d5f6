#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "device/launch.h"
#include "device/memory/memory.h"
#include "device/ptx/module.h"
#include "device/quick/quick_runs.h"
#include "device/timing/machine_code.h"

namespace gridstride::device {

// A simulated GPU. It runs one launch at a time to its end, with every check
// on, and gives the same result every time.
class Device {
 public:
  explicit Device(std::uint64_t memoryBytes = std::uint64_t{4} << 30);
  ~Device();

  Memory& memory() { return memory_; }

  // Allocates and initialises the module's variables; instructions are decoded when first run. A
  // variable in `placed` (a __managed__ one) is initialised in the allocation given for it.
  Program& load(std::shared_ptr<const ptx::Module> module, const SourceNamer& namer,
                const std::map<std::string, Allocation*>& placed = {});

  static const std::vector<Kernel>& kernels(const Program& program);
  // A __device__ or __constant__ variable, by its PTX name. Null if there is none.
  static Allocation* variable(const Program& program, std::string_view name);

  // With all that it launches. Throws Error, naming the line, if it reaches an instruction that the
  // simulator lacks.
  LaunchResult run(const Kernel& kernel, const Launch& launch);

  // What kernels' clocks read. A launch that need not be run again still moves it on.
  std::uint64_t clock() const { return clock_; }
  void passTime(std::uint64_t ticks) { clock_ += ticks; }

 private:
  Address gridWorkspace();
  const Program& ownProgram(std::string_view ptx);
  LaunchResult runOne(const Kernel& kernel, const Launch& launch);
  LaunchResult runWithEngine(const Kernel& kernel, const Launch& launch, WorkTally& tally);

  Memory memory_;
  Allocation* workspace_ = nullptr;
  std::vector<std::unique_ptr<Program>> programs_;
  std::map<std::string_view, const Program*> ownPrograms_;  // by their text
  quick::QuickRuns quickRuns_;
  MachineCode machineCode_;
  std::uint64_t clock_ = 0;  // what clock64() reads: instructions run so far
};

}  // namespace gridstride::device
