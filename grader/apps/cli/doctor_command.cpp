#include <fmt/core.h>

#include <string_view>
#include <utility>

#include "apps/cli/arguments.h"
#include "apps/cli/console.h"
#include "base/error.h"
#include "base/files.h"
#include "base/layout.h"
#include "base/target.h"
#include "base/text.h"
#include "cuda/gpu/driver.h"
#include "sandbox/host.h"
#include "sandbox/process.h"
#include "toolchain/compilation.h"

namespace gridstride::cli {
namespace {

enum class Health { Good, Optional, Warning, Broken };

struct Diagnosis {
  Health health = Health::Good;
  Message message;
};

// Throws Error.
void compileTrial(const toolchain::Toolkit& toolkit) {
  const toolchain::Compilation trial(toolkit,
                                     {{"trial.cu", "__global__ void k(int* p) { *p = 1; }"}},
                                     {.unconfined = sandbox::Unconfined::GoOn});
  const toolchain::Build build = trial.ptx(toolchain::Mode::Debug);
  if (build.ok()) return;
  throw Error(msg("doctor.toolkit.trial-fails", {{"error", build.errors.front().message}}).text());
}

Diagnosis checkToolkit() {
  const toolchain::Toolkit& toolkit = toolchain::findToolkit();
  try {
    compileTrial(toolkit);
  } catch (const Error& error) {
    return {Health::Broken, msg("doctor.toolkit.broken", {{"problem", error.what()}})};
  }
  return {Health::Good, msg("doctor.toolkit.ready", {{"version", toolkit.version},
                                                     {"nvcc", toolkit.nvcc.string()},
                                                     {"compiler", toolkit.nvccCompiler.string()}})};
}

Diagnosis checkGpu() {
  const std::optional<gpu::Card>& card = gpu::findCard();
  if (!card) return {Health::Optional, msg("doctor.gpu.none")};
  const int driver = card->driverVersion / 1000;
  const Message found = msg("doctor.gpu.card", {{"name", card->name},
                                                {"architecture", card->architecture},
                                                {"major", driver},
                                                {"minor", card->driverVersion % 1000 / 10}});
  if (const int needed = kOldestArchitecture; card->architecture < needed) {
    return {Health::Warning, msg("doctor.gpu.old-card", {{"card", found}, {"needed", needed}})};
  }
  if (const int needed = toolchain::findToolkit().major; driver < needed) {
    return {Health::Warning, msg("doctor.gpu.old-driver", {{"card", found}, {"needed", needed}})};
  }
  if (card->architecture == kTarget.architecture) return {Health::Good, found};
  return {Health::Good,
          msg("doctor.gpu.other-card", {{"card", found}, {"target", kTarget.architecture}})};
}

Diagnosis checkConfinement() {
  const sandbox::Host& host = sandbox::diagnoseHost();
  if (!host.canConfine()) {
    return {Health::Warning, msg("doctor.confinement.none", {{"obstacle", host.obstacle()}})};
  }
  constexpr std::string_view kBarriers[] = {"none", "landlock", "namespaces", "root"};
  const std::string_view barrier = kBarriers[static_cast<int>(host.barrier)];
  return {Health::Good,
          msg("doctor.confinement.ready", {{"barrier", barrier}, {"version", host.landlock}})};
}

Diagnosis checkCache() {
  std::error_code ignored;
  fs::create_directories(cacheDir(), ignored);
  if (::access(cacheDir().c_str(), W_OK) == 0) return {Health::Good, Message::plain(cacheDir())};
  return {Health::Broken, msg("doctor.cache.unwritable", {{"folder", cacheDir().string()}})};
}

Diagnosis checkPage() {
  if (fs::exists(shareDir() / "page/page.js")) return {Health::Good, msg("doctor.page.ready")};
  return {Health::Optional, msg("doctor.page.missing")};
}

Diagnosis checkEditor() {
  if (const auto clangd = sandbox::findProgram("clangd"))
    return {Health::Good, Message::plain(*clangd)};
  return {Health::Optional, msg("doctor.clangd.missing")};
}

Diagnosis attempt(Diagnosis (*check)()) {
  try {
    return check();
  } catch (const std::exception& error) {
    return {Health::Broken, Message::plain(error.what())};
  }
}

void showDiagnosis(std::string_view topic, const Diagnosis& diagnosis) {
  using report::Tone;
  constexpr std::pair<std::string_view, Tone> kMarks[] = {{"good", Tone::Good},
                                                          {"optional", Tone::Faint},
                                                          {"warning", Tone::Warning},
                                                          {"broken", Tone::Bad}};
  const auto [health, tone] = kMarks[static_cast<int>(diagnosis.health)];
  const std::string name = msg("doctor.topic", {{"topic", topic}}).text();
  const std::string mark = msg("doctor.health", {{"health", health}}).text();
  const std::string text = diagnosis.message.text();
  const report::Style style = outputStyle();
  const std::string indent(22, ' ');
  std::string first =
      fmt::format("{:<13}{}{}", name, style.paint(tone, mark), report::padding(mark, 9));
  for (const std::string_view line : splitLines(text)) {
    say(style.wrap(printable(line), indent, std::exchange(first, indent)));
  }
}

}  // namespace

int doctorCommand(Arguments& arguments) {
  arguments.parse();
  constexpr std::pair<std::string_view, Diagnosis (*)()> kChecks[] = {
      {"toolkit", checkToolkit}, {"gpu", checkGpu},   {"confinement", checkConfinement},
      {"cache", checkCache},     {"page", checkPage}, {"clangd", checkEditor}};
  say(fmt::format("grader {}\n\n", graderVersion()));
  bool broken = false;
  for (const auto& [topic, check] : kChecks) {
    const Diagnosis diagnosis = attempt(check);
    showDiagnosis(topic, diagnosis);
    broken = broken || diagnosis.health == Health::Broken;
  }
  say("\n");
  sayLine(msg("doctor.verdict", {{"broken", broken}}));
  return broken ? kExitError : kExitPassed;
}

}  // namespace gridstride::cli
