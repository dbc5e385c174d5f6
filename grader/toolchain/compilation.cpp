#include "toolchain/compilation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <optional>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "sandbox/process.h"
#include "sandbox/room.h"
#include "toolchain/conda_gcc.h"
#include "toolchain/device_link.h"
#include "toolchain/diagnostics.h"
#include "toolchain/harness.h"
#include "toolchain/lean_headers.h"
#include "toolchain/libraries.h"
#include "toolchain/library_files.h"
#include "toolchain/object_strings.h"
#include "toolchain/same_arithmetic.h"
#include "toolchain/scan.h"
#include "toolchain/slips.h"
#include "toolchain/steps.h"
#include "toolchain/twin.h"

namespace gridstride::toolchain {
namespace {

using Arguments = std::vector<std::string>;
using sandbox::Ending;

constexpr const char* kDeviceRuntime = "libcudadevrt.a";

void append(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

// By SIGKILL, which is how the system frees memory. nvcc and gcc each report a child's in their
// way.
bool wasKilled(const sandbox::Outcome& outcome) {
  if (outcome.ending == Ending::Signalled) return outcome.status == SIGKILL;
  if (outcome.ending != Ending::Exited || outcome.succeeded()) return false;
  return outcome.status == 128 + SIGKILL ||
         contains(outcome.out, "fatal error: Killed signal terminated program") ||
         contains(outcome.out, "fatal error: ld terminated with signal 9");
}

// The options of nvcc that it hands to ptxas, and that change what a kernel is given.
Arguments registerLimitIn(const Arguments& flags) {
  Arguments limit;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (!flags[i].starts_with("-maxrregcount") && !flags[i].starts_with("--maxrregcount")) continue;
    limit = {flags[i]};
    if (!contains(flags[i], "=") && i + 1 < flags.size()) limit.push_back(flags[i + 1]);
  }
  return limit;
}

// Empty if there is none.
fs::path fileIn(const fs::path& folder, std::string_view extension) {
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == extension) return entry.path();
  }
  return {};
}

}  // namespace

// One build. A step that fails puts the student's errors into the result.
class Compilation::Run {
 public:
  // `gpu` is as CompileOptions::gpuArchitecture.
  Run(const Compilation& owner, Mode mode, int gpu = 0)
      : owner_(owner),
        toolkit_(owner.toolkit_),
        options_(owner.options_),
        mode_(mode),
        architecture_(options_.architectureFor(gpu != 0 ? gpu : kTarget.architecture)) {
    for (const Source& source : owner.sources_) {
      if (source.refusal) build_.errors.push_back(*source.refusal);
    }
    if (gpu != 0) {
      const std::string name = fmt::format("sm_{}", gpu);
      if (contains(tool({toolkit_.nvcc, "--list-gpu-code"}).out, name + "\n")) card_ = name;
      if (architecture_.specific && !card_.empty()) card_ += 'a';
    }
  }

  Build ptx() && {
    const Arguments goal{"-ptx", "-arch=" + architecture("compute")};
    for (std::size_t i = 0; i < owner_.files_.size() && build_.ok(); ++i) {
      if (!isCuda(i)) continue;
      const fs::path folder = makeFolder();
      if (!compile(i, goal, folder / "code.ptx")) break;
      build_.parts.push_back(inWork(folder / "code.ptx"));
      assemble(folder, !card_.empty());
    }
    if (build_.ok() && relocatable_) linkDeviceCode(!card_.empty());
    return finish();
  }

  Build object(const LinkOptions& options) && {
    Arguments objects;
    if (mode_ == Mode::Debug && !options_.twinFlags.empty()) build_.twin = std::make_shared<Twin>();
    for (std::size_t i = 0; i < owner_.files_.size() && build_.ok(); ++i) {
      const fs::path folder = makeFolder();
      objects.push_back(folder / "code.o");
      if (!compile(i, objectGoal(folder), objects.back())) break;
      build_.parts.push_back(inWork(objects.back()));
      build_.needs.openMp |= contains(readFile(inWork(ruleFor(objects.back()))), "/omp.h");
      if (isCuda(i)) assemble(folder, false);
    }
    if (build_.ok() && relocatable_) linkDeviceCode(false);
    if (build_.ok()) link(objects, options);
    return finish();
  }

  fs::path linkTwin(Twin& twin, const LinkOptions& options) && {
    if (const Arguments objects = twin.objects(); !objects.empty()) link(objects, options);
    return build_.object;
  }

  std::vector<Assembly> assemblies(std::span<const std::string> known) && {
    std::vector<Assembly> all;
    for (std::size_t i = 0; i < owner_.files_.size(); ++i) {
      if (!isCuda(i)) continue;
      const fs::path ptx = makeFolder() / "code.ptx";
      if (all.size() < known.size() && (!relocatable_ || owner_.files_.size() == 1)) {
        writeFile(inWork(ptx), known[all.size()]);
      } else if (!compile(i, {"-ptx", "-arch=" + architecture("compute")}, ptx)) {
        failToOptimise(build_.errors.front().message);
      }
      all.push_back(assembleForTarget(ptx));
    }
    if (relocatable_ && !all.empty()) return {linkForTarget(all)};
    return all;
  }

 private:
  [[noreturn]] static void failToOptimise(const Message& reason) {
    throw Error(printable(msg("compile.optimised-failed", {{"reason", reason}}).text()));
  }

  Assembly assembleForTarget(const fs::path& ptx) {
    const fs::path cubin = ptx.parent_path() / "code.cubin";
    Arguments argv{toolkit_.ptxas, "-arch=" + targetsCode(), "-O3", "-v", ptx, "-o", cubin};
    append(argv, registerLimitIn(options_.flags));
    if (relocatable_) argv.emplace_back("-c");
    const sandbox::Outcome outcome = tool(std::move(argv));
    std::string text = readFile(inWork(ptx));
    if (!outcome.succeeded()) {
      if (!stoppedByLimit(outcome)) build_.errors = readPtxasOutput(outcome.out, text, owner_.map_);
      failToOptimise(build_.errors.front().message);
    }
    cubins_.push_back(cubin);
    reports_ += outcome.out;
    return {std::move(text), readResources(outcome.out),
            sectionSize(readFile(inWork(cubin)), ".nv.constant3")};
  }

  // Only the linker knows what a kernel takes with all that it calls.
  Assembly linkForTarget(const std::vector<Assembly>& parts) {
    Assembly all;
    for (const Assembly& part : parts) all.ptx += part.ptx;
    const fs::path cubin = makeFolder() / "linked.cubin";
    const sandbox::Outcome outcome = nvlink(targetsCode(), all.ptx, cubin, {"-v"});
    if (!outcome.succeeded()) failToOptimise(Message::plain(firstLines(outcome.out, 1)));
    all.kernels = readLinkedResources(reports_, outcome.out);
    all.constantBytes = sectionSize(readFile(inWork(cubin)), ".nv.constant3");
    return all;
  }

  std::string targetsCode() const {
    return "sm_" + Architecture{kTarget.architecture, architecture_.specific}.name();
  }

  bool isCuda(std::size_t index) const { return owner_.files_[index].ends_with(".cu"); }

  std::string architecture(std::string_view kind) const {
    return fmt::format("{}_{}", kind, architecture_.name());
  }

  fs::path inWork(const fs::path& relative) const { return owner_.map_.directory / relative; }

  fs::path makeFolder() const {
    static std::atomic<int> count;
    fs::path folder = fmt::format("out{}", count++);
    fs::create_directory(inWork(folder));
    return folder;
  }

  static fs::path ruleFor(const fs::path& out) { return out.parent_path() / "headers.d"; }

  sandbox::Command command(Arguments argv, std::vector<fs::path> readable = {}) const {
    readable.insert(readable.end(), toolkit_.compilerFiles.begin(), toolkit_.compilerFiles.end());
    return {
        .argv = std::move(argv),
        .environment = {"PATH=" + toolkit_.nvccCompiler.parent_path().string() + ":/usr/bin:/bin",
                        "TMPDIR=.", "LC_ALL=C"},
        .directory = owner_.map_.directory,
        .mergeOutput = true,
        .limits = options_.limits,
        .policy = sandbox::Policy{.role = sandbox::Role::Compiler,
                                  .readable = std::move(readable),
                                  .scratch = owner_.scratch_.path(),
                                  .unconfined = options_.unconfined,
                                  .usersOwn = options_.readable}};
  }

  // Some of nvcc's steps, in the shell and the environment that it would give them.
  sandbox::Command script(const Steps& steps, const std::string& text) const {
    sandbox::Command shell = command({"/bin/sh", "-c", text});
    for (const std::string& setting : steps.environment) {
      std::erase_if(shell.environment, [&](const std::string& other) {
        return before(other, "=") == before(setting, "=");
      });
      shell.environment.push_back(setting);
    }
    return shell;
  }

  sandbox::Outcome tool(Arguments argv, std::vector<fs::path> readable = {}) const {
    return carryOut(command(std::move(argv), std::move(readable)));
  }

  sandbox::Outcome carryOut(const sandbox::Command& command) const {
    sandbox::Outcome outcome = sandbox::run(command);
    if (wasKilled(outcome)) {
      throw Error("the system killed the compiler, most likely because memory ran out");
    }
    if (!outcome.succeeded() && outcome.ending != Ending::Scratch) blameDisk(outcome.out);
    return outcome;
  }

  // A tool may have cleared up after itself, or another run may have, so its words count as well as
  // the room that there is now. Words that it only quotes from the source do not.
  void blameDisk(std::string_view output) const {
    for (const char* words : {"No space left on device", "Disk quota exceeded"}) {
      const auto quotes = [&](const Source& source) { return contains(source.text, words); };
      if (contains(output, words) && std::ranges::none_of(owner_.sources_, quotes)) {
        sandbox::failForRoom();
      }
    }
    sandbox::requireRoom();
  }

  // Records the limit that a tool met, if it met one.
  bool stoppedByLimit(const sandbox::Outcome& outcome) {
    if (outcome.ending == Ending::Exited || outcome.ending == Ending::Signalled) return false;
    build_.wallTimeout = outcome.ending == Ending::WallTime;
    const bool time = build_.wallTimeout || outcome.ending == Ending::CpuTime;
    build_.errors.push_back({.code = time ? Code::Timeout : Code::CompileError,
                             .message = outcome.describe(msg("compile.the-compiler")),
                             .advice = msg("compile.advice.limit")});
    return true;
  }

  Arguments objectsCode() const {
    const std::string ptx = architecture("compute");
    return {"-arch=" + ptx, "-code=" + ptx + (card_.empty() ? "" : "," + card_), "-Xcompiler",
            "-fPIC"};
  }

  Arguments objectGoal(const fs::path& folder) const {
    Arguments goal{"-c", "-g", "-no-compress", "--keep", "--keep-dir", folder};
    append(goal, objectsCode());
    // A call in last position would otherwise take the student's frame off the stack.
    if (mode_ == Mode::Optimised)
      append(goal, {"-O3", "-Xcompiler", "-fno-optimize-sibling-calls"});
    return goal;
  }

  sandbox::Outcome nvcc(const std::string& file, const Arguments& goal, const fs::path& out,
                        const HeaderUse& use = kAllHeaders) const {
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

  std::optional<Steps> stepsOf(std::size_t index, Arguments goal, const fs::path& out,
                               const HeaderUse& use) const {
    if (out.extension() != ".o" || !(options_.onTwoCores || build_.twin)) return {};
    goal.emplace_back("--dryrun");
    const sandbox::Outcome listing = nvcc(owner_.files_[index], goal, out, use);
    return listing.succeeded() ? readSteps(listing.out) : std::nullopt;
  }

  void startTwin(const std::optional<Steps>& steps, const fs::path& out) {
    if (!steps) build_.twin.reset();
    if (!build_.twin) return;
    const fs::path object = out.parent_path() / "twin.o";
    build_.twin->add(
        script(*steps, fmt::format("exec {} {} -o {}", steps->compiler,
                                   fmt::join(options_.twinFlags, " "), object.native())),
        object);
  }

  // Whether the headers that a lean build read want no more than it had. `use` gets what they want.
  bool sufficed(HeaderUse& use, const fs::path& out) const {
    const HeaderUse given = use;
    use.addHeaders(readFile(inWork(ruleFor(out))), owner_.map_.directory);
    return use == given;
  }

  // Nothing if the full build has to decide.
  std::optional<sandbox::Outcome> compileLean(std::size_t index, const Arguments& goal,
                                              const fs::path& out, HeaderUse use) {
    const std::optional<Steps> steps = stepsOf(index, goal, out, use);
    const fs::path log = out.parent_path() / "device.log";
    if (steps) writeFile(inWork(steps->moduleIdFile), moduleId(owner_.files_[index], index));
    sandbox::Outcome outcome = steps
                                   ? carryOut(script(*steps, steps->bothHalves(log, ruleFor(out))))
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

  sandbox::Outcome compileSomehow(std::size_t index, const Arguments& goal, const fs::path& out) {
    HeaderUse use;
    use.add(owner_.sources_[index].text);
    if (isCuda(index)) {
      if (auto lean = compileLean(index, goal, out, use)) return std::move(*lean);
    }
    sandbox::Outcome outcome = nvcc(owner_.files_[index], goal, out);
    if (outcome.succeeded() && build_.twin) startTwin(stepsOf(index, goal, out, kAllHeaders), out);
    return outcome;
  }

  bool compile(std::size_t index, const Arguments& goal, const fs::path& out) {
    sandbox::Outcome outcome = compileSomehow(index, goal, out);
    if (const auto use = takeForbiddenHeader(outcome.out, owner_.files_[index], options_.forbidden,
                                             owner_.map_)) {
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
  Source sourceOf(const Finding& error, const Source& compiled) const {
    const std::string& name = error.where.file;
    for (const Source& source : owner_.sources_) {
      if (source.name == name) return source;
    }
    const bool ownHeader = !options_.includeDirs.empty() && fs::is_regular_file(name);
    return ownHeader ? readSource(name, name) : compiled;
  }

  // A failure that names no line of the student's is theirs only if an empty file compiles.
  void proveToolchain(const Arguments& goal, const fs::path& out) const {
    const fs::path empty = makeFolder() / "empty.cu";
    writeFile(inWork(empty), "");
    const sandbox::Outcome outcome = nvcc(empty, goal, out);
    if (outcome.succeeded()) return;
    throw Error(
        fmt::format("{} cannot compile even an empty file; `grader doctor` may say why:\n{}",
                    toolkit_.nvcc.string(), firstLines(outcome.out, 10)));
  }

  void proveHeaders(const Arguments& goal, const fs::path& out) const {
    for (const fs::path& header : options_.headers) {
      const fs::path file = makeFolder() / "header.cu";
      writeFile(inWork(file), fmt::format("#include \"{}\"\n", header.filename().string()));
      const sandbox::Outcome outcome = nvcc(file, goal, out);
      if (!contains(outcome.out, "No such file")) continue;
      throw Error(fmt::format("{} includes a file that is not among the lesson's `headers`:\n{}",
                              header.string(), firstLines(outcome.out, 5)));
    }
  }

  // ptxas alone refuses too much shared memory, or a device function that is never defined.
  void assemble(const fs::path& folder, bool forCard) {
    const fs::path file = fileIn(inWork(folder), ".ptx");
    if (file.empty()) {
      throw Error("nvcc wrote no PTX. Do the course's compiler flags change what it produces?");
    }
    std::string ptx = readFile(file);
    const fs::path cubin = folder / "checked.cubin";
    Arguments argv{toolkit_.ptxas,
                   "-arch=" + (forCard ? card_ : architecture("sm")),
                   forCard && mode_ == Mode::Optimised ? "-O3" : "-O0",
                   folder / file.filename(),
                   "-o",
                   cubin};
    if (relocatable_) argv.emplace_back("-c");
    const sandbox::Outcome outcome = tool(std::move(argv));
    if (outcome.succeeded()) {
      build_.ptx.push_back(std::move(ptx));
      cubins_.push_back(cubin);
      if (forCard) build_.cubins.push_back(readFile(inWork(cubin)));
    } else if (!stoppedByLimit(outcome)) {
      build_.errors = readPtxasOutput(outcome.out, ptx, owner_.map_);
    }
  }

  sandbox::Outcome nvlink(const std::string& code, std::string_view ptx, const fs::path& out,
                          const Arguments& more = {}) const {
    Arguments argv{toolkit_.ptxas.parent_path() / "nvlink", "-arch=" + code, "-o", out};
    append(argv, more);
    append(argv, cubins_);
    if (callsDeviceRuntime(ptx)) argv.push_back(toolkit_.libraryDir / kDeviceRuntime);
    return tool(std::move(argv));
  }

  // nvlink refuses a name that no file defines, or that two do. The sources are then one module.
  void linkDeviceCode(bool forCard) {
    if (cubins_.empty()) return;
    const std::string ptx = fmt::format("{}", fmt::join(build_.ptx, ""));
    const fs::path cubin = makeFolder() / "linked.cubin";
    const sandbox::Outcome outcome = nvlink(forCard ? card_ : architecture("sm"), ptx, cubin);
    if (outcome.succeeded()) {
      build_.ptx = {ptx};
      if (forCard) build_.cubins = {readFile(inWork(cubin))};
    } else if (!stoppedByLimit(outcome)) {
      build_.errors = readNvlinkOutput(outcome.out, cubins_, build_.ptx, owner_.map_);
    }
  }

  Arguments libraries(const LinkOptions& options) const {
    Arguments all;
    for (const std::string& flag : options_.flags) {
      if (contains(flag, "-fopenmp")) all.emplace_back("-fopenmp");
      const bool nvidias = flag.starts_with("-lcu") || flag.starts_with("-ln");
      if (options.runtime.empty() && nvidias && !isLinkedWhenCalled(flag)) all.push_back(flag);
    }
    for (const std::string& name : options_.libraries) all.push_back("-l" + name);
    if (!options.runtime.empty()) {
      all.push_back(fs::absolute(options.runtime));
    } else if (toolkit_.libraryDir.empty()) {
      throw Error("the CUDA toolkit has no libcudart_static.a, which a run on the GPU needs");
    } else {
      append(all, {"-L", toolkit_.libraryDir, "-Xlinker", "-rpath", "-Xlinker", toolkit_.libraryDir,
                   "-lcudart_static"});
    }
    append(all, {"-pthread", "-ldl", "-lrt"});
    return all;
  }

  // What registers relocatable code with the runtime, as further inputs of the linker.
  Arguments deviceLinkOf(const Arguments& objects, const LinkOptions& options) const {
    if (options.runtime.empty()) {
      const fs::path object = makeFolder() / "device-link.o";
      Arguments argv{toolkit_.nvcc, "-ccbin", toolkit_.nvccCompiler, "-dlink", "-o", object};
      append(argv, objectsCode());
      append(argv, objects);
      const sandbox::Outcome outcome = tool(std::move(argv));
      if (!outcome.succeeded()) throw Error("nvlink failed:\n" + firstLines(outcome.out, 10));
      return {object, toolkit_.libraryDir / kDeviceRuntime};
    }
    Arguments ids;
    for (const fs::path object : objects) {
      const fs::path file = fileIn(inWork(object).parent_path(), ".module_id");
      if (!file.empty()) ids.emplace_back(trim(readFile(file)));
    }
    const fs::path source = makeFolder() / "device-link.cpp";
    writeFile(inWork(source), registrationOf(ids));
    return {"-fPIC", source};
  }

  // The host compiler links, since nvcc would link device code whether or not there is any to link.
  void link(const Arguments& objects, const LinkOptions& options) {
    const fs::path result = makeFolder() / "student.so";
    const fs::path harness = options.harness.empty()
                                 ? fs::path()
                                 : buildHarness(toolkit_, options.harness, options_.headers, mode_);
    Arguments argv{toolkit_.nvccCompiler, "-shared", "-Wl,--no-undefined", "-o", result};
    append(argv, withEnvironmentPath(toolkit_.nvccCompiler));
    append(argv, objects);
    if (relocatable_) append(argv, deviceLinkOf(objects, options));
    if (!harness.empty()) argv.push_back(harness);
    append(argv, libraries(options));

    std::vector<fs::path> inputs{harness, options.runtime};
    std::erase(inputs, fs::path());
    // gold takes a third of the time. Where it is missing or fails, the usual linker decides.
    const bool simulated = !options.runtime.empty();
    const auto attempt = [&] {
      Arguments byGold = argv;
      byGold.emplace_back("-fuse-ld=gold");
      const sandbox::Outcome first = tool(simulated ? byGold : argv, inputs);
      return simulated && !first.succeeded() ? tool(argv, inputs) : first;
    };
    sandbox::Outcome outcome = attempt();
    const Arguments called = librariesCalled(toolkit_, outcome.out, options_.forbidden, simulated);
    if (!outcome.succeeded() && !called.empty()) {
      append(argv, called);
      if (simulated) inputs.insert(inputs.end(), called.begin(), called.end());
      outcome = attempt();
    }
    if (outcome.succeeded()) {
      build_.object = inWork(result);
    } else if (const auto use = forbiddenCall(outcome.out, options_.forbidden)) {
      build_.errors = {*use};
    } else if (!stoppedByLimit(outcome)) {
      build_.errors = readLinkerOutput(outcome.out, owner_.map_, harness.native());
    }
  }

  Build finish() {
    if (!build_.ok()) build_.twin.reset();
    for (Finding& error : build_.errors) {
      if (error.where.file.empty()) error.where.file = owner_.sources_.front().name;
    }
    return std::move(build_);
  }

  const Compilation& owner_;
  const Toolkit& toolkit_;
  const CompileOptions& options_;
  Mode mode_;
  Architecture architecture_;
  bool relocatable_ = isRelocatable(options_.flags);
  Arguments cubins_;     // of the sources that have been assembled
  std::string reports_;  // what ptxas -v said of them
  std::string card_;     // "sm_90", if machine code is wanted
  Build build_;
};

// Where the card chose the architecture, an error is the student's only if the simulated card's
// build has it too.
Build Compilation::forTheCard(Mode mode, const std::function<Build(Run&&)>& make) const {
  const int card = options_.cardArchitecture();
  Build build = make(Run(*this, mode, options_.gpuArchitecture));
  if (build.ok() || build.errors.front().code == Code::Timeout || options_.architecture ||
      card == kTarget.architecture) {
    return build;
  }
  if (Build usual = make(Run(*this, mode, kTarget.architecture)); !usual.ok()) return usual;
  const Finding& error = build.errors.front();
  throw Error(printable(msg("compile.needs-other-card", {{"card", card},
                                                         {"newer", card > kTarget.architecture},
                                                         {"target", kTarget.architecture},
                                                         {"file", error.where.file},
                                                         {"line", error.where.line},
                                                         {"error", error.message}})
                            .text()));
}

Build Compilation::ptx(Mode mode) const {
  return forTheCard(mode, [](Run&& run) { return std::move(run).ptx(); });
}

Build Compilation::object(Mode mode, const LinkOptions& link) const {
  return forTheCard(mode, [&](Run&& run) { return std::move(run).object(link); });
}

fs::path Compilation::twin(const Build& build, const LinkOptions& link) const {
  return build.twin ? Run(*this, Mode::Debug).linkTwin(*build.twin, link) : fs::path();
}

std::vector<Assembly> Compilation::assemblies(std::span<const std::string> optimisedPtx) const {
  return Run(*this, Mode::Optimised).assemblies(optimisedPtx);
}

}  // namespace gridstride::toolchain
