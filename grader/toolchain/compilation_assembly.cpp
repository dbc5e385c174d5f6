// A build's part for ptxas and nvlink.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "toolchain/compilation_run.h"
#include "toolchain/diagnostics.h"
#include "toolchain/object_strings.h"
#include "toolchain/scan.h"

namespace gridstride::toolchain {
namespace {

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

}  // namespace

void Compilation::Run::failToOptimise(const Message& reason) {
  throw Error(printable(msg("compile.optimised-failed", {{"reason", reason}}).text()));
}

Assembly Compilation::Run::assembleForTarget(const fs::path& ptx) {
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
Assembly Compilation::Run::linkForTarget(const std::vector<Assembly>& parts) {
  Assembly all;
  for (const Assembly& part : parts) all.ptx += part.ptx;
  const fs::path cubin = makeFolder() / "linked.cubin";
  const sandbox::Outcome outcome = nvlink(targetsCode(), all.ptx, cubin, {"-v"});
  if (!outcome.succeeded()) failToOptimise(Message::plain(firstLines(outcome.out, 1)));
  all.kernels = readLinkedResources(reports_, outcome.out);
  all.constantBytes = sectionSize(readFile(inWork(cubin)), ".nv.constant3");
  return all;
}

std::string Compilation::Run::targetsCode() const {
  return "sm_" + Architecture{kTarget.architecture, architecture_.specific}.name();
}

// sm_90a lifts the limit of 48 KiB on static shared memory. Code that asks for neither it nor its
// instructions is held to that limit, as the user's own nvcc would. Nothing for any other code.
std::optional<sandbox::Outcome> Compilation::Run::assembleAsPlain(std::string ptx,
                                                                  const fs::path& folder) const {
  const std::string target = ".target " + architecture("sm");
  const std::size_t at = ptx.find(target);
  if (options_.architecture || relocatable_ || !architecture_.specific || at == ptx.npos) return {};
  ptx.erase(at + target.size() - 1, 1);
  const fs::path file = makeFolder() / "plain.ptx";
  writeFile(inWork(file), ptx);
  Arguments argv{toolkit_.ptxas, fmt::format("-arch=sm_{}", architecture_.number),
                 "-O0",          file,
                 "-o",           folder / "checked.cubin"};

  sandbox::Outcome outcome = tool(std::move(argv));
  if (outcome.succeeded() || contains(outcome.out, "too much shared data")) return outcome;
  return {};
}

// ptxas alone refuses too much shared memory, or a device function that is never defined.
void Compilation::Run::assemble(const fs::path& folder, bool forCard) {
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
  const auto plain = forCard ? std::nullopt : assembleAsPlain(ptx, folder);
  const sandbox::Outcome outcome = plain ? *plain : tool(std::move(argv));
  if (outcome.succeeded()) {
    build_.ptx.push_back(std::move(ptx));
    cubins_.push_back(cubin);
    if (forCard) build_.cubins.push_back(readFile(inWork(cubin)));
  } else if (!stoppedByLimit(outcome)) {
    build_.errors = readPtxasOutput(outcome.out, ptx, owner_.map_);
  }
}

sandbox::Outcome Compilation::Run::nvlink(const std::string& code, std::string_view ptx,
                                          const fs::path& out, const Arguments& more) const {
  Arguments argv{toolkit_.ptxas.parent_path() / "nvlink", "-arch=" + code, "-o", out};
  append(argv, more);
  append(argv, cubins_);
  if (callsDeviceRuntime(ptx)) argv.push_back(toolkit_.libraryDir / kDeviceRuntime);
  return tool(std::move(argv));
}

// nvlink refuses a name that no file defines, or that two do. The sources are then one module.
void Compilation::Run::linkDeviceCode(bool forCard) {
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

}  // namespace gridstride::toolchain
