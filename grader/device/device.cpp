#include "device/device.h"

#include <algorithm>
#include <cstring>
#include <functional>

#include "base/causes.h"
#include "base/error.h"
#include "device/checks/check.h"
#include "device/children/grid_tree.h"
#include "device/counters/line_counter.h"
#include "device/engine/execution.h"
#include "device/ptx/parser.h"
#include "device/timing/unsampled.h"
#include "device/timing/workload_of.h"

namespace gridstride::device {
namespace {

// A program may make thousands of launches that race on whole arrays.
constexpr std::size_t kMostWordsKept = 32;

// While it lasts, nameless buffers are called after the kernel's parameters that point at them.
class LentLabels {
 public:
  LentLabels(const Memory& memory, const Kernel& kernel, const Launch& launch) {
    for (std::size_t k = 0; k < launch.arguments.size(); ++k) {
      Address address{};
      if (launch.arguments[k].size() != sizeof address) continue;
      std::memcpy(&address, launch.arguments[k].data(), sizeof address);
      Allocation* allocation = memory.nearest(address);
      const ptx::Variable& parameter = kernel.function->parameters[k];
      if (allocation == nullptr || !allocation->label.name.empty()) continue;
      if (!parameter.debugType.pointer || !allocation->contains(address, 0)) continue;
      if (allocation->label.views.empty()) owned_.emplace_back(allocation, allocation->label);
      allocation->label.views.push_back({parameter.sourceName, parameter.debugType,
                                         static_cast<std::uint64_t>(address - allocation->base())});
    }
    for (const auto& [allocation, own] : owned_) {
      Label& label = allocation->label;
      std::ranges::stable_sort(label.views, {}, &View::offset);
      label.type = label.views[0].type;
      if (label.views[0].offset != 0) continue;
      label.name = label.views[0].name;
      if (label.views.size() == 1) label.views.clear();
    }
  }
  LentLabels(const LentLabels&) = delete;
  LentLabels& operator=(const LentLabels&) = delete;
  ~LentLabels() {
    for (auto lent = owned_.rbegin(); lent != owned_.rend(); ++lent) {
      lent->first->label = std::move(lent->second);
    }
  }

 private:
  std::vector<std::pair<Allocation*, Label>> owned_;
};

// What has no line of its own gets the launch's.
std::vector<Finding> firstCausesOf(const Launch& launch, const std::deque<Finding>& all) {
  std::vector<Finding> findings(all.begin(), all.end());
  for (Finding& finding : findings) {
    if (!finding.where) finding.where = launch.where;
    std::erase_if(finding.related, [](const RelatedLine& line) { return !line.where; });
  }
  findings = firstCauses(std::move(findings), Scope::Launch);
  for (Finding& finding : findings) {
    std::vector<std::uint64_t>& words = finding.facts.words;
    words = std::vector(words.begin(), words.begin() + std::min(words.size(), kMostWordsKept));
  }
  return findings;
}

}  // namespace

Device::Device(std::uint64_t memoryBytes) : memory_(memoryBytes) {}

Device::~Device() = default;

Program& Device::load(std::shared_ptr<const ptx::Module> module, const SourceNamer& namer,
                      const std::map<std::string, Allocation*>& placed) {
  machineCode_.add(*module);
  return *programs_.emplace_back(
      std::make_unique<Program>(std::move(module), namer, memory_, placed));
}

const std::vector<Kernel>& Device::kernels(const Program& program) { return program.kernels(); }

Allocation* Device::variable(const Program& program, std::string_view name) {
  return program.variable(name);
}

// Cooperative groups keep a size and a counter there, both starting at zero.
Address Device::gridWorkspace() {
  if (workspace_ == nullptr)
    workspace_ = memory_.allocate(MemoryKind::Variable, 8, {"grid_workspace"});
  if (workspace_ == nullptr)
    throw Error("the simulated device has no room for a cooperative launch");
  workspace_->fill(0, workspace_->size(), std::byte{0});
  return workspace_->base();
}

const Program& Device::ownProgram(std::string_view ptx) {
  const Program*& program = ownPrograms_[ptx];
  if (program == nullptr) {
    program = &load(std::make_shared<ptx::Module>(ptx::parse(ptx)),
                    [](const std::string&) { return ""; });
  }
  return *program;
}

LaunchResult Device::run(const Kernel& kernel, const Launch& launch) {
  if (!kernel.callsRuntime) return runOne(kernel, launch);
  return GridTree(
             {std::bind_front(&Device::runOne, this), std::bind_front(&Device::ownProgram, this)},
             kernel, launch)
      .run();
}

LaunchResult Device::runOne(const Kernel& kernel, const Launch& launch) {
  memory_.settle();
  passArguments(kernel, launch);
  WorkTally tally(launch.shape);
  std::optional<LaunchResult> result =
      launch.mayBeQuick ? quickRuns_.run(kernel, launch, tally) : std::nullopt;
  if (result) {
    clock_ += result->warpInstructions + kTicksOfAReading;
  } else {
    result = runWithEngine(kernel, launch, tally);
  }
  if (launch.count) {
    result->workload = workloadOf(tally, machineCode_, kernel, launch);
    addWhatSamplesMissed(tally, machineCode_, launch.shape, result->counters, result->workload);
  }
  return *std::move(result);
}

LaunchResult Device::runWithEngine(const Kernel& kernel, const Launch& launch, WorkTally& tally) {
  kernel.program->reclaim();
  Execution execution(kernel, launch, clock_);
  if (launch.cooperative) execution.gridWorkspace = gridWorkspace();
  const LentLabels labels(memory_, kernel, launch);
  const std::deque<Site>& sites = kernel.program->sites();

  std::deque<Finding> findings;
  std::vector<std::unique_ptr<Check>> checks;
  for (const auto& [name, make] : allChecks()) {
    execution.add(*checks.emplace_back(make({kernel, launch, sites, findings})));
  }
  LineCounter counter;
  if (launch.count) {
    execution.add(counter);
    execution.add(tally);
    execution.tally = &tally;
  }
  for (Observer* observer : launch.observers) execution.add(*observer);

  LaunchResult result;
  try {
    result.outcome = execution.run();
  } catch (const std::bad_alloc&) {
    throw Error("the simulator ran out of memory while it checked a launch");
  }
  clock_ = execution.readClock();
  result.findings = firstCausesOf(launch, findings);
  result.cautions = takeCautions(result.findings);
  result.errorOutput = std::move(execution.errorOutput);
  result.warpInstructions = execution.steps;
  counter.report(sites, result);
  return result;
}

}  // namespace gridstride::device
