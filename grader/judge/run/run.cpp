#include "judge/run/run.h"

#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <memory>

#include "base/causes.h"
#include "base/cores.h"
#include "base/error.h"
#include "base/files.h"
#include "base/machine_memory.h"
#include "base/text.h"
#include "cuda/cuda_library.h"
#include "cuda/gpu/driver.h"
#include "cuda/resources/resources.h"
#include "cuda/session/setup.h"
#include "judge/report/launch_of.h"
#include "judge/run/build.h"
#include "judge/run/notes.h"
#include "judge/run/starts.h"
#include "sandbox/host.h"
#include "sandbox/room.h"

namespace gridstride::run {
namespace {

using toolchain::Source;

constexpr std::uint64_t kGiB = std::uint64_t{1} << 30;

const gpu::Card& requireCard(const Request& request) {
  if (request.profile) throw Error(msg("run.gpu.no-profile").text());
  const std::optional<gpu::Card>& card = gpu::findCard();
  if (!card) throw Error(msg("run.gpu.none").text());
  if (card->driverVersion / 1000 < toolchain::findToolkit().major) {
    throw Error(msg("run.gpu.old-driver").text());
  }
  return *card;
}

bool isOptimised(const Request& request) {
  return request.profile || request.backend == Backend::Gpu;
}

NvccOptions nvccOptions(const Request& request) {
  NvccOptions nvcc = request.nvcc;
  toolchain::CompileOptions& options = nvcc.compile;
  options.unconfined = sandbox::Unconfined::GoOn;
  options.limits.cpuTime *= 10;  // a few Thrust algorithms can take a minute
  options.limits.wallTime *= 10;
  options.flags.emplace_back("--extended-lambda");             // which only accepts more
  options.flags.emplace_back("-Xcompiler=-fmerge-constants");  // keeps strings apart from numbers
  options.onTwoCores = usableCores() > 1;
  if (!isOptimised(request)) {
    cuda::announceAccesses(options);
    cuda::proveAccesses(options);
  }
  if (request.backend == Backend::Gpu) options.gpuArchitecture = requireCard(request).architecture;
  return nvcc;
}

// One thread may go through all of the data alone, as in a course's first, serial kernel.
std::uint64_t allowanceFor(std::span<device::Allocation* const> memory) {
  constexpr std::uint64_t kInstructionsForEachByte = 8;
  std::uint64_t bytes = 0;
  for (const device::Allocation* allocation : memory) bytes += allocation->size();
  return kInstructionsForEachByte * bytes;
}

cuda::SessionOptions sessionOptions(const Request& request, const BuiltProgram& built) {
  cuda::SessionOptions options =
      cuda::optionsToRun({.backend = request.backend,
                          .object = built.build.object,
                          .cudaLibrary = built.cudaLibrary,
                          .runtimeFiles = toolchain::findToolkit().runtimeFiles,
                          .sources = built.compilation->sourceMap(),
                          .ptx = built.build.ptx});
  options.resources = std::make_shared<cuda::Resources>([&request, &built] {
    return isOptimised(request) ? built.compilation->assemblies(built.build.ptx)
                                : built.compilation->assemblies();
  });
  options.virtualClocks = false;
  options.count = request.profile;
  options.findsUndefinedOnHost = !isOptimised(request);
  const std::uint64_t memory = machineMemory().total;
  options.memoryBytes = std::min(16 * kGiB, memory / 3);  // checks need as much again
  options.budget = UINT64_MAX;
  options.limits = {.cpuTime = request.hostTime,
                    .memoryBytes = memory / 2,
                    .outputBytes = request.hostTime.count() != 0 ? 64 * sandbox::kMiB : 0,
                    .scratchBytes = kMostFileBytes,
                    .tasks = options.limits.tasks};
  // Someone at a terminal may take any time to type.
  if (!request.inheritStdin || isatty(STDIN_FILENO) == 0) {
    options.limits.wallTime = 5 * request.hostTime;
  }
  options.unconfined = sandbox::Unconfined::GoOn;
  options.inheritStdin = request.inheritStdin;
  options.onOutput = request.onOutput;
  options.beforeLaunch = [&request,
                          launches = std::uint64_t{0}](const cuda::LaunchContext& context) mutable {
    if (request.blockBudget != 0)
      context.launch.blockBudget = request.blockBudget + allowanceFor(context.memory);
    if (!request.onProgress) return;
    context.launch.progress = [&request, &context, number = ++launches](std::uint64_t blocksDone) {
      request.onProgress({context.name, number, blocksDone, context.launch.shape.grid.count()});
    };
    context.launch.progress(0);
  };
  return options;
}

std::vector<report::Launch> launchesIn(const std::vector<cuda::Call>& log) {
  std::vector<report::Launch> launches;
  for (const cuda::Call& call : log) {
    if (!call.launch || !call.launch->ran) continue;
    launches.push_back(report::launchOf(*call.launch, call.where));
  }
  return launches;
}

// On a full disk the program's writes may have failed, and whatever it did next proves nothing.
void deliver(const Workspace& workspace, const cuda::Ending& ending, report::Result& result) {
  const bool full = !sandbox::hasRoom(workspace.path(), sandbox::kMiB);
  const bool stopped =
      ending.kind == cuda::Ending::Kind::Crashed || ending.kind == cuda::Ending::Kind::TimedOut;
  const std::vector<Message> sentences = workspace.deliver(full || stopped);
  if (full) {
    std::string text =
        msg("process.disk-full", {{"folder", sandbox::scratchParent().native()}}).text();
    for (const Message& sentence : sentences) text += '\n' + printable(sentence.text());
    throw Error(text);
  }
  result.notes.insert(result.notes.end(), sentences.begin(), sentences.end());
}

void execute(const Request& request, const BuiltProgram& built, report::Result& result) {
  const std::unique_ptr<Start> start = runToEnd(request, built, sessionOptions(request, built));
  const cuda::Session& session = start->session;
  result.program = {result.program->device, start->status, session.standardOutput(),
                    session.standardError()};
  result.findings = session.findings();
  for (const auto* more : {&built.build.evidence, &session.cautions(), &built.build.cautions}) {
    std::ranges::copy(*more, std::back_inserter(result.findings));
  }
  result.findings = firstCauses(std::move(result.findings), Scope::Program);
  result.cautions = takeCautions(result.findings);
  if (request.profile) result.launches = launchesIn(session.log());
  std::ranges::move(start->notes, std::back_inserter(result.notes));
  std::ranges::move(notesOn(session, start->options, request), std::back_inserter(result.notes));
  deliver(start->workspace, session.ending(), result);
}

void collectSources(report::Result& result) {
  const auto add = [&](const SourceLine& where) {
    if (!where || result.otherSources.contains(where.file) || !fs::is_regular_file(where.file))
      return;
    result.otherSources[where.file] = toolchain::readSource(where.file, where.file).text;
  };
  for (const auto* list : {&result.findings, &result.cautions}) {
    for (const Finding& finding : *list) {
      add(finding.where);
      for (const RelatedLine& related : finding.related) add(related.where);
    }
  }
  if (!result.launches) return;
  for (const report::Launch& launch : *result.launches) {
    for (const device::LineCounters& line : launch.lines) add(line.where);
  }
}

}  // namespace

report::Result runProgram(const Request& request) {
  report::Result result{.backend = request.backend};
  result.program = {.device =
                        request.backend == Backend::Gpu ? requireCard(request).name : kTarget.name};
  if (request.profile) result.launches.emplace();
  std::vector<Source> sources;
  for (const fs::path& file : request.files) {
    sources.push_back(toolchain::readSource(file, file.string()));
    result.otherSources[sources.back().name] = sources.back().text;
  }

  const auto mode = isOptimised(request) ? toolchain::Mode::Optimised : toolchain::Mode::Debug;
  const BuiltProgram built = buildProgram(sources, nvccOptions(request), mode, request.backend);
  result.findings = built.build.errors;
  result.notes = built.notes;
  if (built.build.ok()) {
    execute(request, built, result);
  } else {
    result.cautions = cautionsBeside(result.findings, built.build.cautions);
  }
  if (const sandbox::Host& host = sandbox::diagnoseHost(); !host.canConfine()) {
    result.notes.push_back(msg("run.note.unconfined", {{"obstacle", host.obstacle()}}));
  }
  result.passed = result.findings.empty();
  collectSources(result);
  return result;
}

}  // namespace gridstride::run
