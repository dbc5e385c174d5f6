// A build's part for nvcc on one source.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include "base/error.h"
#include "base/files.h"
#include "toolchain/compilation_run.h"
#include "toolchain/diagnostics.h"
#include "toolchain/libraries.h"
#include "toolchain/library_files.h"
#include "toolchain/same_arithmetic.h"
#include "toolchain/scan.h"
#include "toolchain/slips.h"
#include "toolchain/twin.h"

namespace gridstride::toolchain {

Arguments Compilation::Run::objectsCode() const {
  const std::string ptx = architecture("compute");
  return {"-arch=" + ptx, "-code=" + ptx + (card_.empty() ? "" : "," + card_), "-Xcompiler",
          "-fPIC"};
}

Arguments Compilation::Run::objectGoal(const fs::path& folder) const {
  Arguments goal{"-c", "-g", "-no-compress", "--keep", "--keep-dir", folder};
  append(goal, objectsCode());
  // A call in last position would otherwise take the student's frame off the stack.
  if (mode_ == Mode::Optimised) append(goal, {"-O3", "-Xcompiler", "-fno-optimize-sibling-calls"});
  return goal;
}

sandbox::Outcome Compilation::Run::nvcc(const std::string& file, const Arguments& goal,
                                        const fs::path& out, const HeaderUse& use) const {
  Arguments argv{toolkit_.nvcc, "-ccbin", toolkit_.nvccCompiler,
                 mode_ == Mode::Debug ? "-G" : "-lineinfo", "-Xcudafe", "--diag_warning=175",
                 // -G would turn a misaligned copy, which the simulator explains, into an assert.
                 "-D_CUDA_PIPELINE_DEBUG=0", "-Icourse"};
  for (std::size_t i = 0; i < options_.includeDirs.size(); ++i) {
    argv.push_back(fmt::format("-Iinclude{}", i));
  }
  if (!options_.preIncluded.empty()) append(argv, {"-include", kPreIncluded});
  append(argv, kSameArithmeticForNvcc);
  append(argv, goal);
  append(argv, leanFlags(options_.flags, use, owner_.map_.directory, out.parent_path() / "lean"));
  if (mode_ == Mode::Debug) append(argv, options_.debugFlags);
  append(argv, {"-MD", "-MF", ruleFor(out), file, "-o", out});
  return tool(std::move(argv));
}

std::optional<Steps> Compilation::Run::stepsOf(std::size_t index, Arguments goal,
                                               const fs::path& out, const HeaderUse& use) const {
  if (out.extension() != ".o" || !(options_.onTwoCores || build_.twin)) return {};
  goal.emplace_back("--dryrun");
  const sandbox::Outcome listing = nvcc(owner_.files_[index], goal, out, use);
  return listing.succeeded() ? readSteps(listing.out) : std::nullopt;
}

void Compilation::Run::startTwin(const std::optional<Steps>& steps, const fs::path& out) {
  if (!steps) build_.twin.reset();
  if (!build_.twin) return;
  const fs::path object = out.parent_path() / "twin.o";
  build_.twin->add(script(*steps, fmt::format("exec {} {} -o {}", steps->compiler,
                                              fmt::join(options_.twinFlags, " "), object.native())),
                   object);
}

// Whether the headers that a lean build read want no more than it had. `use` gets what they want.
bool Compilation::Run::sufficed(HeaderUse& use, const fs::path& out) const {
  const HeaderUse given = use;
  use.addHeaders(readFile(inWork(ruleFor(out))), owner_.map_.directory);
  return use == given;
}

// Nothing if the full build has to decide.
std::optional<sandbox::Outcome> Compilation::Run::compileLean(std::size_t index,
                                                              const Arguments& goal,
                                                              const fs::path& out, HeaderUse use) {
  const std::optional<Steps> steps = stepsOf(index, goal, out, use);
  const fs::path log = out.parent_path() / "device.log";
  if (steps) writeFile(inWork(steps->moduleIdFile), moduleId(owner_.files_[index], index));
  sandbox::Outcome outcome = steps ? carryOut(script(*steps, steps->bothHalves(log, ruleFor(out))))
                                   : nvcc(owner_.files_[index], goal, out, use);
  if (outcome.succeeded() && !sufficed(use, out)) return compileLean(index, goal, out, use);
  if (outcome.succeeded()) startTwin(steps, out);
  if (outcome.succeeded() && steps) {
    const std::string said = outcome.out + readFile(inWork(log));
    outcome = carryOut(script(*steps, fmt::format("{} -o {}", steps->compiler, out.native())));
    outcome.out.insert(0, said, 0, options_.limits.outputBytes);
    if (!outcome.succeeded()) build_.twin.reset();
  }
  const bool late = outcome.ending == Ending::CpuTime || outcome.ending == Ending::WallTime;
  return outcome.succeeded() || late ? std::optional(std::move(outcome)) : std::nullopt;
}

sandbox::Outcome Compilation::Run::compileSomehow(std::size_t index, const Arguments& goal,
                                                  const fs::path& out) {
  HeaderUse use;
  use.add(owner_.sources_[index].text);
  if (isCuda(index)) {
    if (auto lean = compileLean(index, goal, out, use)) return std::move(*lean);
  }
  sandbox::Outcome outcome = nvcc(owner_.files_[index], goal, out);
  if (outcome.succeeded() && build_.twin) startTwin(stepsOf(index, goal, out, kAllHeaders), out);
  return outcome;
}

bool Compilation::Run::compile(std::size_t index, const Arguments& goal, const fs::path& out) {
  sandbox::Outcome outcome = compileSomehow(index, goal, out);
  if (const auto use =
          takeForbiddenHeader(outcome.out, owner_.files_[index], options_.forbidden, owner_.map_)) {
    build_.errors = {*use};
    return false;
  }
  Diagnostics said = readCompilerOutput(outcome.out, owner_.map_, options_.silenced);
  if (const std::string_view header = absentLibraryHeader(outcome.out); !header.empty()) {
    if (const auto use = forbiddenHeader(header, options_.forbidden)) {
      build_.errors = {*use};
      if (!said.errors.empty()) build_.errors.front().where = said.errors.front().where;
      return false;
    }
    if (fetchLibraryHeader(toolkit_, header)) return compile(index, goal, out);
  }
  build_.evidence.insert(build_.evidence.end(), said.evidence.begin(), said.evidence.end());
  const Source& source = owner_.sources_[index];
  if (!isSilenced("-Wcomment", options_.silenced)) {
    for (Finding& caution : swallowedLines(source)) build_.cautions.push_back(std::move(caution));
  }
  build_.cautions.insert(build_.cautions.end(), said.warnings.begin(), said.warnings.end());
  if (outcome.succeeded()) return true;
  if (stoppedByLimit(outcome)) return false;

  // On its way to an object, nvcc has ptxas look at the PTX.
  if (const fs::path ptx = fileIn(inWork(out.parent_path()), ".ptx");
      said.errors.empty() && !ptx.empty() && contains(outcome.out, "ptxas ")) {
    said.errors = readPtxasOutput(after(outcome.out, "ptxas "), readFile(ptx), owner_.map_);
  }
  if (said.errors.empty() || !said.errors.front().where) proveToolchain(goal, out);
  if (contains(outcome.out, kHeaderCopies) && contains(outcome.out, "No such file")) {
    proveHeaders(goal, out);
  }
  if (said.errors.empty()) {
    said.errors.push_back(
        {.code = Code::CompileError,
         .message = msg("compile.failed", {{"tool", msg("compile.the-compiler")}}),
         .details = {Message::plain(firstLines(outcome.out, 1))}});
  }
  build_.errors = withSlips(sourceOf(said.errors.front(), source), outcome.out, said.errors);
  build_.needs.header = said.unopenedHeader;
  return false;
}

// The file that an error is in: the one that was compiled, or a header of the user's own.
Source Compilation::Run::sourceOf(const Finding& error, const Source& compiled) const {
  const std::string& name = error.where.file;
  for (const Source& source : owner_.sources_) {
    if (source.name == name) return source;
  }
  const bool ownHeader = !options_.includeDirs.empty() && fs::is_regular_file(name);
  return ownHeader ? readSource(name, name) : compiled;
}

// A failure that names no line of the student's is theirs only if an empty file compiles.
void Compilation::Run::proveToolchain(const Arguments& goal, const fs::path& out) const {
  const fs::path empty = makeFolder() / "empty.cu";
  writeFile(inWork(empty), "");
  const sandbox::Outcome outcome = nvcc(empty, goal, out);
  if (outcome.succeeded()) return;
  throw Error(fmt::format("{} cannot compile even an empty file; `grader doctor` may say why:\n{}",
                          toolkit_.nvcc.string(), firstLines(outcome.out, 10)));
}

void Compilation::Run::proveHeaders(const Arguments& goal, const fs::path& out) const {
  for (const fs::path& header : options_.headers) {
    const fs::path file = makeFolder() / "header.cu";
    writeFile(inWork(file), fmt::format("#include \"{}\"\n", header.filename().string()));
    const sandbox::Outcome outcome = nvcc(file, goal, out);
    if (!contains(outcome.out, "No such file")) continue;
    throw Error(fmt::format("{} includes a file that is not among the lesson's `headers`:\n{}",
                            header.string(), firstLines(outcome.out, 5)));
  }
}

}  // namespace gridstride::toolchain
