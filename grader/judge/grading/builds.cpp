#include "judge/grading/builds.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <utility>

#include "base/cores.h"
#include "base/error.h"
#include "cuda/cuda_library.h"

namespace gridstride::grading {
namespace {

using toolchain::Mode;

constexpr std::uint64_t kDefaultInstructions = 50'000'000;

exchange::Job emptyJob(const Assignment& assignment, const gpu::Card* card) {
  const course::Limits& limits = assignment.lesson.limits;
  exchange::Job job{.backend = card != nullptr ? Backend::Gpu : Backend::Simulator,
                    .card = card != nullptr ? card->name : "",
                    .trace = assignment.options.trace,
                    .mustConfine = !assignment.options.ownPractice,
                    .fileName = assignment.submission.main().name,
                    .source = assignment.submission.main().text,
                    .instructions = limits.instructions.value_or(kDefaultInstructions),
                    .seconds = limits.seconds.value_or(0),
                    .memoryBytes = limits.memoryMib.value_or(0) << 20,
                    .outputBytes = limits.outputKib.value_or(0) << 10};
  if (assignment.lesson.kind != course::Kind::Kernel) {
    const auto& files = assignment.toolkit.runtimeFiles;
    job.runtimeFiles.assign(files.begin(), files.end());
    job.forbidden = assignment.lesson.forbidden;
    job.cudaLibrary = cuda::cudaLibraryFor(assignment.toolkit, job.backend);
  }
  return job;
}

}  // namespace

Builds::Builds(const Assignment& assignment, const gpu::Card* card)
    : assignment_(assignment), card_(card), job_(emptyJob(assignment, card)) {
  compile(assignment.submission);
  linkSpares(assignment.submission);
  // The time model needs the registers of each optimised kernel.
  if (card == nullptr && errors().empty() && !job_.optimised.ptx.empty()) addAssemblies();
}

// A folder also holds drafts and other programs, so a spare stays only if the build gains by it.
void Builds::linkSpares(Submission submission) {
  std::vector<toolchain::Source>& spares = submission.spares;
  const auto helps = [&](const toolchain::Source& spare) { return mayDefine(spare, errors()); };
  toolchain::Build broken;  // of a spare that does not compile, which may be the one that was meant
  for (auto spare = std::ranges::find_if(spares, helps); spare != spares.end();
       spare = std::ranges::find_if(spares, helps)) {
    submission.sources.push_back(*spare);
    spares.erase(spare);
    toolchain::Build before = std::exchange(failed_, {});
    compile(submission);
    const bool clashes = std::ranges::any_of(
        errors(), [](const Finding& error) { return error.message.is("compile.defined-twice"); });
    const bool compiles = errors().empty() || failed_.parts.size() == submission.sources.size();
    if (compiles && !clashes) continue;
    if (!compiles && broken.ok()) broken = failed_;
    submission.sources.pop_back();
    failed_ = std::move(before);
  }
  if (!errors().empty() && !broken.ok()) failed_ = std::move(broken);
}

void Builds::compile(const Submission& submission) {
  const toolchain::Compilation& compilation = snapshot(submission);
  course::Build wanted = card_ != nullptr ? course::Build::Optimized : assignment_.lesson.build;
  if (wanted == course::Build::Debug && assignment_.options.profile) wanted = course::Build::Both;
  std::future<toolchain::Build> optimised;
  if (wanted != course::Build::Debug) {
    optimised = std::async(std::launch::async, [&] { return build(compilation, Mode::Optimised); });
  }
  if (wanted != course::Build::Optimized)
    keep(compilation, noted(compilation, Mode::Debug, build(compilation, Mode::Debug)), job_.debug);
  if (optimised.valid())
    keep(compilation, noted(compilation, Mode::Optimised, optimised.get()), job_.optimised);
}

const toolchain::Compilation& Builds::snapshot(const Submission& submission) {
  const course::Lesson& lesson = assignment_.lesson;
  toolchain::CompileOptions options{.architecture = lesson.arch,
                                    .flags = lesson.flags,
                                    .headers = lesson.headers,
                                    .neighbours = submission.neighbours,
                                    .forbidden = lesson.forbidden};
  if (assignment_.options.ownPractice) options.unconfined = sandbox::Unconfined::GoOn;
  options.onTwoCores = assignment_.options.alone && usableCores() > 1;
  // Otherwise a function that lacks its `return` passes or fails by what a register happens to
  // hold.
  options.flags.emplace_back("-Xcompiler=-fsanitize=return,-fsanitize-undefined-trap-on-error");
  if (lesson.limits.compileSeconds) {
    options.limits.cpuTime = std::chrono::seconds(*lesson.limits.compileSeconds);
    options.limits.wallTime = std::max(options.limits.wallTime, 3 * options.limits.cpuTime);
  }
  if (card_ != nullptr) {
    options.gpuArchitecture = card_->architecture;
  } else if (lesson.kind != course::Kind::Kernel) {
    cuda::announceAccesses(options);
  }
  return compilations_.emplace_back(assignment_.toolkit, submission.sources, std::move(options));
}

toolchain::Build Builds::build(const toolchain::Compilation& compilation, Mode mode) const {
  if (assignment_.lesson.kind == course::Kind::Kernel) return compilation.ptx(mode);
  return compilation.object(mode, {job_.cudaLibrary, assignment_.lesson.harness});
}

// Keeps what is wanted later of a build of the student's own. Both modes have the same warnings.
toolchain::Build Builds::noted(const toolchain::Compilation& compilation, Mode mode,
                               toolchain::Build build) {
  if (!build.ok()) return build;
  students_ = &compilation;
  optimisedPtx_ = mode == Mode::Optimised ? build.ptx : std::vector<std::string>();
  if (mode == Mode::Optimised && !job_.debug.ptx.empty()) return build;
  cautions_ = build.evidence;
  for (Finding& evidence : cautions_) evidence.code = Code::Caution;
  cautions_.insert(cautions_.end(), build.cautions.begin(), build.cautions.end());
  return build;
}

void Builds::addAssemblies() { job_.assemblies = students_->assemblies(optimisedPtx_); }

void Builds::keep(const toolchain::Compilation& compilation, toolchain::Build build,
                  exchange::Program& program) {
  if (!build.ok()) {
    if (errors().empty()) failed_ = std::move(build);
    return;
  }
  program = {.ptx = std::move(build.ptx.at(0)),
             .object = build.object,
             .sources = compilation.sourceMap(),
             .evidence = std::move(build.evidence)};
  // Without machine code, the driver compiles the PTX.
  if (card_ != nullptr) program.cubin = build.cubins.empty() ? program.ptx : build.cubins.front();
  for (std::size_t i = 1; i < build.ptx.size(); ++i) {
    program.others.push_back({.ptx = std::move(build.ptx[i]), .sources = program.sources});
  }
}

void Builds::addContenders() {
  const fs::path& solution = assignment_.lesson.solution;
  if (solution.empty()) return;
  const fs::path naive = solution.parent_path() / "wrong/naive.cu";
  for (const auto& [file, program] : {std::pair{solution, &job_.reference}, {naive, &job_.naive}}) {
    if (!fs::exists(file)) continue;
    const auto& compilation =
        snapshot(readSubmission(assignment_.course, assignment_.lesson, file,
                                {.displayName = file.filename(), .ownPractice = true}));
    toolchain::Build built = build(compilation, Mode::Optimised);
    if (!built.ok()) {
      throw Error(fmt::format("{} does not compile: {}", file.string(),
                              built.errors.front().message.text()));
    }
    keep(compilation, std::move(built), *program);
  }
}

}  // namespace gridstride::grading
