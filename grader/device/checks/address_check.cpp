// `out-of-bounds`, `misaligned-access`, `use-after-free`, `host-pointer-on-device` and `bad-free`:
// explains the first bad access of each kind on each line, and counts the threads that made it.
#include <fmt/core.h>

#include <map>
#include <optional>
#include <set>

#include "device/checks/check.h"
#include "device/checks/stray_pointer.h"
#include "device/engine/program.h"
#include "device/memory/naming.h"

namespace gridstride::device {
namespace {

constexpr std::int64_t kUnsignedRange = std::int64_t{1} << 32;

// No stencil or halo reaches this far before an array.
constexpr std::int64_t kFarBelowZero = 1 << 26;

// From the pointer that the access was made through.
std::int64_t offsetOf(const BadAccess& access, const View* view) {
  return access.address - (access.allocation->base() + (view != nullptr ? view->offset : 0));
}

Message elementHit(const BadAccess& access, const View* view = nullptr) {
  return elementOf(*access.allocation, offsetOf(access, nullptr), view);
}

bool isByDescriptor(const BadAccess& access) {
  return access.instruction != nullptr && access.instruction->opcode == "wgmma";
}

void explainMisaligned(const BadAccess& access, const View* view, Finding& finding) {
  finding.code = Code::MisalignedAccess;
  finding.message =
      msg("address.misaligned",
          {{"kind", selectorOf(access.kind)},
           {"bytes", access.bytes},
           {"offset", offsetOf(access, view)},
           {"name", view != nullptr ? Message::plain(view->name) : nameOf(*access.allocation)}});
  const bool misplaced = view != nullptr && view->offset % access.bytes != 0;
  finding.advice =
      misplaced ? msg("address.advice.misplaced", {{"name", view->name}, {"bytes", access.bytes}})
                : msg("address.advice.misaligned");
}

void explainFreed(const BadAccess& access, Finding& finding) {
  const bool local = access.allocation->kind() == MemoryKind::Local;
  finding.code = Code::UseAfterFree;
  finding.message =
      msg("address.freed",
          {{"kind", selectorOf(access.kind)}, {"element", elementHit(access)}, {"local", local}});
  finding.advice = local ? msg("address.advice.returned") : msg("address.advice.freed");
  finding.related = {
      {access.allocation->freedAt().value_or(SourceLine{}), msg("address.role.free")}};
}

class AddressCheck final : public Check {
 public:
  using Check::Check;

  void onBadAccess(const BadAccess& access) override {
    Mistake& mistake = mistakes_[{&access.site, access.reason}];
    LaneMask& seen = mistake.seen[{access.warp.block, access.warp.firstThread}];
    if ((seen & laneBit(access.lane)) == 0) ++mistake.threads;
    seen |= laneBit(access.lane);
    const Address base = access.allocation != nullptr ? access.allocation->base() : Address{};
    if (mistake.reports.size() == kMostAllocationsOfALine || mistake.reports.contains(base)) return;

    Finding& finding = add({.code = Code::OutOfBounds,
                            .where = access.site.where,
                            .thread = threadOf(access),
                            .facts = {.allocation = bitsOf(base), .sites = {access.site.id}}});
    Report& report = mistake.reports[base] = {&finding, nameOf(threadOf(access), shape())};
    if (access.allocation == nullptr) {
      return explainStrayPointer(context_, access, refusal_ ? &*refusal_ : nullptr, finding);
    }
    const View* view = viewBehind(access);
    if (view != nullptr) finding.details = {describeViews(*access.allocation)};
    switch (access.reason) {
      case BadAccess::Reason::Outside: return explainOutside(access, view, report);
      case BadAccess::Reason::Unmapped: return;
      case BadAccess::Reason::Freed: return explainFreed(access, finding);
      case BadAccess::Reason::Misaligned: return explainMisaligned(access, view, finding);
      case BadAccess::Reason::ReadOnly:
        finding.message = msg("address.read-only",
                              {{"kind", selectorOf(access.kind)}, {"element", elementHit(access)}});
        finding.advice = msg("address.advice.read-only");
    }
  }

  void onBadFree(const Culprit& culprit, const Allocation* freed) override {
    if (!badFrees_.insert(culprit.site).second) return;
    Finding& finding = add({.code = Code::BadFree,
                            .message = msg("address.free-of-other"),
                            .where = culprit.site->where,
                            .thread = culprit.thread,
                            .advice = msg("address.advice.free-of-other")});
    if (freed == nullptr) return;
    finding.message = msg("address.freed-twice", {{"name", nameOf(*freed)}});
    finding.advice = msg("address.advice.freed-twice");
    finding.related = {{freed->freedAt().value_or(SourceLine{}), msg("address.role.first-free")}};
    finding.facts.allocation = bitsOf(freed->base());
  }

  void onHeapExhausted(const Site& site, std::uint64_t bytes) override {
    if (!refusal_) refusal_ = {site.where, bytes};
  }

  void onLaunchEnd() override {
    for (const auto& [key, mistake] : mistakes_) {
      for (const auto& [base, report] : mistake.reports) {
        auto& details = report.finding->details;
        details.insert(details.begin(), msg("address.culprit", {{"thread", report.thread},
                                                                {"ownIndex", !report.sum.empty()},
                                                                {"sum", report.sum},
                                                                {"others", mistake.threads - 1}}));
      }
    }
  }

 private:
  struct Report {
    Finding* finding = nullptr;
    Message thread;
    std::string sum;  // "3 * 256 + 232 = 1000", if the index is the thread's own
  };
  struct Mistake {
    std::map<Address, Report> reports;  // by allocation
    std::uint64_t threads = 0;
    std::map<std::pair<std::uint64_t, std::uint32_t>, LaneMask> seen;  // by warp
  };

  ThreadId threadOf(const BadAccess& access) const {
    return shape().threadOf(access.warp.block, access.warp.firstThread + access.lane);
  }
  RelatedLine launchLine() const { return {context_.launch.where, msg("address.role.launch")}; }

  const View* viewBehind(const BadAccess& access) const {
    if (access.allocation->label.views.empty()) return nullptr;
    const Kernel& kernel = context_.kernel;
    const ptx::Variable* parameter =
        access.function == kernel.function && access.instruction != nullptr
            ? kernel.program->flow(*kernel.function).parameterBehind(*access.instruction)
            : nullptr;
    return viewOf(*access.allocation, offsetOf(access, nullptr),
                  parameter != nullptr ? parameter->sourceName : "");
  }

  void explainOutside(const BadAccess& access, const View* view, Report& report) const {
    Finding& finding = *report.finding;
    const Allocation& allocation = *access.allocation;
    const Label& label = allocation.label;
    const std::string& name = view != nullptr ? view->name : label.name;
    finding.message = msg("address.outside", {{"kind", selectorOf(access.kind)},
                                              {"element", elementHit(access, view)},
                                              {"straddles", allocation.contains(access.address, 1)},
                                              {"bytes", access.bytes},
                                              {"named", !name.empty()},
                                              {"name", name},
                                              {"extent", extentOf(allocation, view)}});
    if (allocation.kind() == MemoryKind::Shared && label.type.extents.size() == 1 &&
        label.type.extents[0] == 0) {
      finding.details = {msg("address.dynamic-shared",
                             {{"launch", shape().toString()}, {"bytes", allocation.size()}})};
      finding.related = {launchLine()};
      finding.advice = isByDescriptor(access) ? msg("address.advice.descriptor")
                                              : msg("address.advice.dynamic-shared");
      return;
    }
    if (isByDescriptor(access)) {
      finding.advice = msg("address.advice.descriptor");
    } else {
      explainIndex(access, view, report);
    }
    finding.related = {{label.allocatedAt, msg("address.role.allocation")}};
  }

  void explainIndex(const BadAccess& access, const View* view, Report& report) const {
    Finding& finding = *report.finding;
    const std::uint64_t elementSize =
        (view != nullptr ? view->type : access.allocation->label.type).elementSize;
    const std::int64_t width = elementSize != 0 ? elementSize : access.bytes;
    const std::int64_t index = offsetOf(access, view) / width;
    const auto [block, thread] = threadOf(access);
    const Dim3 grid = shape().grid, threads = shape().block;
    const bool ownIndex = threads.count() == threads.x && grid.count() == grid.x &&
                          index == std::int64_t{block.x} * threads.x + thread.x;
    const bool wrapped = index < kUnsignedRange && index >= kUnsignedRange - (1 << 24);
    if (wrapped) {
      finding.details.push_back(
          msg("address.wrapped", {{"index", index}, {"negative", index - kUnsignedRange}}));
    }
    if (index < -kFarBelowZero && index >= INT32_MIN) {
      finding.details.push_back(
          msg("address.overflowed", {{"index", index}, {"meant", index + kUnsignedRange}}));
      finding.advice = msg("address.advice.overflow");
    } else if (offsetOf(access, view) < 0 || wrapped) {
      finding.advice = msg("address.advice.negative");
    } else if (access.instruction != nullptr && access.instruction->opcode == "wmma") {
      finding.advice = msg("tensor.advice.whole-tile");
    } else if (const std::string size = argumentEqualTo(access.allocation->size());
               !size.empty() && width > 1 &&
               index < static_cast<std::int64_t>(access.allocation->size()) &&
               argumentEqualTo(access.allocation->size() / width).empty() &&
               isGlobal(access.allocation->kind())) {
      finding.details.push_back(msg("address.size-in-bytes",
                                    {{"parameter", size}, {"bytes", access.allocation->size()}}));
      finding.advice = msg("address.advice.bytes-for-count");
    } else if (ownIndex && view == nullptr && isGlobal(access.allocation->kind())) {
      const std::uint64_t count = access.allocation->size() / width;
      const std::string parameter = argumentEqualTo(count);
      report.sum = fmt::format("{} * {} + {} = {}", block.x, threads.x, thread.x, index);
      finding.details = {msg("address.launch-starts", {{"launch", shape().toString()},
                                                       {"threads", grid.count() * threads.count()},
                                                       {"named", !parameter.empty()},
                                                       {"parameter", parameter},
                                                       {"count", count}})};
      finding.advice = msg("address.advice.guard");
    } else {
      finding.advice = msg("address.advice.largest-index");
    }
  }

  // The name of an argument that is that count, if one is.
  std::string argumentEqualTo(std::uint64_t count) const {
    const auto& arguments = context_.launch.arguments;
    for (std::size_t k = 0; k < arguments.size(); ++k) {
      const ptx::Variable& parameter = context_.kernel.function->parameters[k];
      if (parameter.sourceName.empty() || parameter.debugType.pointer) continue;
      if (numberIn(arguments[k]) == count) return parameter.sourceName;
    }
    return "";
  }

  std::map<std::pair<const Site*, BadAccess::Reason>, Mistake> mistakes_;
  std::set<const Site*> badFrees_;
  std::optional<HeapRefusal> refusal_;
};

const Registered<AddressCheck> kAddress("address");

}  // namespace
}  // namespace gridstride::device
