#include "device/children/private_pointers.h"

#include <cstring>
#include <memory>
#include <string>
#include <utility>

#include "device/children/wording.h"
#include "device/engine/program.h"
#include "device/memory/naming.h"

namespace gridstride::device {
namespace {

constexpr std::uint64_t kPointerBytes = 8;

Finding aboutPointer(Message message, Address pointer) {
  return {.code = Code::InvalidLaunch,
          .message = std::move(message),
          .details = {isShared(pointer) ? msg("child.private.shared") : msg("child.private.local")},
          .advice = msg("child.advice.private")};
}

}  // namespace

// Its name, which may be empty. A number may lie in those windows too, but hardly ever inside one
// of their variables.
std::optional<std::string> PrivatePointers::privateVariableAt(Address address) const {
  std::unique_ptr<Allocation> shared;
  if (isShared(address)) {
    const Kernel& kernel = *running_->kernel;
    shared = program_.makeShared(program_.sharedLayout().slotAt(*kernel.function, bitsOf(address)),
                                 kernel, running_->shape.dynamicSharedBytes);
  }
  const Allocation* memory = isLocal(address) ? program_.localAt(address) : shared.get();
  if (memory == nullptr || !memory->contains(address, 0)) return {};
  return memory->label.name;
}

void PrivatePointers::checkArguments(const Grid& child) {
  for (const std::vector<std::byte>& bytes : child.arguments) {
    for (std::size_t at = 0; at + kPointerBytes <= bytes.size(); at += kPointerBytes) {
      Address pointer{};
      std::memcpy(&pointer, &bytes[at], kPointerBytes);
      const std::optional<std::string> name = privateVariableAt(pointer);
      if (!name || !reported_.insert(child.launcher.site).second) continue;
      Finding finding = aboutPointer(msg("child.private.given", {{"grid", child.name()},
                                                                 {"named", !name->empty()},
                                                                 {"name", *name},
                                                                 {"shared", isShared(pointer)}}),
                                     pointer);
      finding.where = child.launcher.site->where;
      finding.thread = child.launchingThread();
      placeInGrid(finding, *child.parent);
      findings_.push_back(std::move(finding));
    }
  }
}

void PrivatePointers::onAccess(const Access& access) {
  if (access.bytes < 4 || !isGlobal(access.allocation.kind()) || !running_->call.empty()) return;
  if (access.kind == AccessKind::Write && access.values != nullptr) {
    forEachLane(access.lanes, [&](int lane) { noteStore(access, lane); });
  } else if (access.kind == AccessKind::Read && !stored_.empty()) {
    forEachLane(access.lanes, [&](int lane) { checkLoad(access, lane); });
  }
}

// -G copies a struct word by word, so a pointer is noticed by its high half and judged at the end.
void PrivatePointers::noteStore(const Access& access, int lane) {
  for (std::uint64_t at = 0; at < access.bytes; at += 4) {
    const Address high{std::uint64_t{access.values[at / 4]->lane[lane]} << 32};
    const std::uint64_t offset = access.offsets[lane] + at;
    if (offset % kPointerBytes == 4 && (isLocal(high) || isShared(high))) {
      suspects_[{&access.allocation, offset - 4}] = &access.site;
    }
  }
}

void PrivatePointers::end() {
  for (const auto& [place, site] : std::exchange(suspects_, {})) {
    const auto [allocation, offset] = place;
    if (allocation->freedAt()) continue;  // as the buffer for a launch's arguments is
    Address pointer{};
    std::memcpy(&pointer, &allocation->bytes()[offset], kPointerBytes);
    if (privateVariableAt(pointer)) stored_[allocation->base() + offset] = {site, pointer};
  }
}

void PrivatePointers::checkLoad(const Access& access, int lane) {
  for (std::uint64_t at = 0; at < access.bytes; at += kPointerBytes) {
    const std::uint64_t offset = access.offsets[lane] + at;
    const auto found = stored_.find(access.allocation.base() + offset);
    if (found == stored_.end()) continue;
    const Stored stored = found->second;
    stored_.erase(found);
    if (std::memcmp(&access.allocation.bytes()[offset], &stored.pointer, kPointerBytes) != 0 ||
        !reported_.insert(&access.site).second) {
      continue;
    }
    Finding finding = aboutPointer(
        msg("child.private.loaded",
            {{"element", partOf(access.allocation, offset)}, {"shared", isShared(stored.pointer)}}),
        stored.pointer);
    finding.where = access.site.where;
    finding.thread = running_->shape.threadOf(access.warp.block, access.warp.firstThread + lane);
    finding.related = {{stored.site->where, msg("child.role.stored")}};
    placeInGrid(finding, *running_);
    findings_.push_back(std::move(finding));
  }
}

}  // namespace gridstride::device
