// A build's part for running a tool, confined.
#include <fmt/format.h>
#include <algorithm>
#include <atomic>
#include <csignal>
#include "base/error.h"
#include "sandbox/room.h"
#include "toolchain/compilation_run.h"
#include "toolchain/scan.h"

namespace gridstride::toolchain {
namespace {

// By SIGKILL, which is how the system frees memory. nvcc and gcc each report a child's in their
// way.
bool wasKilled(const sandbox::Outcome& outcome) {
  if (outcome.ending == sandbox::Ending::Signalled) return outcome.status == SIGKILL;
  if (outcome.ending != sandbox::Ending::Exited || outcome.succeeded()) return false;
  return outcome.status == 128 + SIGKILL ||
         contains(outcome.out, "fatal error: Killed signal terminated program") ||
         contains(outcome.out, "fatal error: ld terminated with signal 9");
}

}  // namespace

bool Compilation::Run::isCuda(std::size_t index) const {
  return owner_.files_[index].ends_with(".cu");
}

std::string Compilation::Run::architecture(std::string_view kind) const {
  return fmt::format("{}_{}", kind, architecture_.name());
}

fs::path Compilation::Run::inWork(const fs::path& relative) const {
  return owner_.map_.directory / relative;
}

fs::path Compilation::Run::makeFolder() const {
  static std::atomic<int> count;
  fs::path folder = fmt::format("out{}", count++);
  fs::create_directory(inWork(folder));
  return folder;
}

fs::path Compilation::Run::ruleFor(const fs::path& out) { return out.parent_path() / "headers.d"; }

sandbox::Command Compilation::Run::command(Arguments argv, std::vector<fs::path> readable) const {
  readable.insert(readable.end(), toolkit_.compilerFiles.begin(), toolkit_.compilerFiles.end());
  return {.argv = std::move(argv),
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
sandbox::Command Compilation::Run::script(const Steps& steps, const std::string& text) const {
  sandbox::Command shell = command({"/bin/sh", "-c", text});
  for (const std::string& setting : steps.environment) {
    std::erase_if(shell.environment, [&](const std::string& other) {
      return before(other, "=") == before(setting, "=");
    });
    shell.environment.push_back(setting);
  }
  return shell;
}

sandbox::Outcome Compilation::Run::tool(Arguments argv, std::vector<fs::path> readable) const {
  return carryOut(command(std::move(argv), std::move(readable)));
}

sandbox::Outcome Compilation::Run::carryOut(const sandbox::Command& command) const {
  sandbox::Outcome outcome = sandbox::run(command);
  if (wasKilled(outcome)) {
    throw Error("the system killed the compiler, most likely because memory ran out");
  }
  if (!outcome.succeeded() && outcome.ending != Ending::Scratch) blameDisk(outcome.out);
  return outcome;
}

// A tool may have cleared up after itself, or another run may have, so its words count as well as
// the room that there is now. Words that it only quotes from the source do not.
void Compilation::Run::blameDisk(std::string_view output) const {
  for (const char* words : {"No space left on device", "Disk quota exceeded"}) {
    const auto quotes = [&](const Source& source) { return contains(source.text, words); };
    if (contains(output, words) && std::ranges::none_of(owner_.sources_, quotes)) {
      sandbox::failForRoom();
    }
  }
  sandbox::requireRoom();
}

// Records the limit that a tool met, if it met one.
bool Compilation::Run::stoppedByLimit(const sandbox::Outcome& outcome) {
  if (outcome.ending == Ending::Exited || outcome.ending == Ending::Signalled) return false;
  build_.wallTimeout = outcome.ending == Ending::WallTime;
  const bool time = build_.wallTimeout || outcome.ending == Ending::CpuTime;
  build_.errors.push_back({.code = time ? Code::Timeout : Code::CompileError,
                           .message = outcome.describe(msg("compile.the-compiler")),
                           .advice = msg("compile.advice.limit")});
  return true;
}

fs::path Compilation::Run::fileIn(const fs::path& folder, std::string_view extension) {
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == extension) return entry.path();
  }
  return {};
}

}  // namespace gridstride::toolchain
