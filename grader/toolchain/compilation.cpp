#include "toolchain/compilation.h"

#include <fmt/format.h>
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "toolchain/compilation_run.h"
#include "toolchain/scan.h"
#include "toolchain/twin.h"

namespace gridstride::toolchain {

Compilation::Run::Run(const Compilation& owner, Mode mode, int gpu)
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

Build Compilation::Run::ptx() && {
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

Build Compilation::Run::object(const LinkOptions& options) && {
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

fs::path Compilation::Run::linkTwin(Twin& twin, const LinkOptions& options) && {
  if (const Arguments objects = twin.objects(); !objects.empty()) link(objects, options);
  return build_.object;
}

std::vector<Assembly> Compilation::Run::assemblies(std::span<const std::string> known) && {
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

Build Compilation::Run::finish() {
  if (!build_.ok()) build_.twin.reset();
  for (Finding& error : build_.errors) {
    if (error.where.file.empty()) error.where.file = owner_.sources_.front().name;
  }
  return std::move(build_);
}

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
