// A copy whose size is a number of elements, or the size of a pointer. It may be meant to be short,
// so it is blamed only when the part that it left out is used.
#include <algorithm>

#include "cuda/checks/undefined_values.h"

namespace gridstride::cuda {
namespace {

// Of a copy from or to the start of an array on the device.
struct ShortCopy {
  SourceLine where;
  Message name;
  std::uint64_t bytes = 0, size = 0;
  Message explanation;
};

class ShortCopies : public Check {
 public:
  using Check::Check;

  // Once the rest of the array has been filled too, the upload was meant to be short.
  void beforeRun(const Call& /*call*/, const Operation& operation) override {
    if (!std::holds_alternative<Launch>(operation) &&
        !std::holds_alternative<LibraryWork>(operation)) {
      return;
    }
    std::erase_if(uploads_, [](const auto& upload) {
      return !upload.first->freedAt() && !upload.first->firstUndefined(upload.second.bytes, 1);
    });
  }

  // It is the likeliest reason why a kernel finds only the start of an array filled.
  void onKernelFinding(const Work& work, Finding& finding) override {
    if (finding.code != Code::UninitializedRead) return;
    for (const auto& [array, copy] : uploads_) {
      const std::uint64_t base = bitsOf(array->base());
      const Range rest{base + copy.bytes, base + copy.size};
      if (!work.footprint[device::AccessKind::Read].firstIn(rest)) continue;
      finding.details.push_back(msg("host.short-upload", {{"name", copy.name},
                                                          {"bytes", copy.bytes},
                                                          {"size", copy.size},
                                                          {"explanation", copy.explanation}}));
      return relate(finding, copy.where, msg("host.role.copy"));
    }
  }

  void afterRun(const Call& call, const Operation& operation) override {
    const auto* copy = std::get_if<Copy>(&operation);
    if (copy == nullptr || copy->to.extent != call.bytes || copy->from.extent != call.bytes) return;
    if (call.direction == Direction::HostToDevice) {
      uploads_.erase(copy->to.allocation);
      if (const auto upload = asShort(call, copy->to)) uploads_[copy->to.allocation] = *upload;
    } else if (call.direction == Direction::DeviceToHost && copy->from.onlyOnDevice() &&
               state_.options.findsUndefinedOnHost) {
      if (const auto download = asShort(call, copy->from)) watchRest(*copy, *download);
    }
  }

 private:
  std::optional<ShortCopy> asShort(const Call& call, const Side& side) {
    const std::uint64_t bytes = call.bytes, size = side.allocation->size();
    const std::uint64_t element = state_.elementSizeOf(*side.allocation);
    const bool ofPointer = bytes == 8 && size > 8 && element % 8 != 0;
    const bool inElements = element == 0 ? bytes * 4 == size || bytes * 8 == size
                                         : element > 1 && bytes * element == size;
    if (side.offset() != 0 || bytes == element || !(ofPointer || inElements)) return {};
    return ShortCopy{call.where, state_.nameOf(*side.allocation), bytes, size,
                     inElements ? msg("host.size-is-in-bytes") : msg("host.size-of-a-pointer")};
  }

  // If the device has a whole array of results, and the host's array of that size lacks most of
  // them.
  void watchRest(const Copy& copy, const ShortCopy& download) {
    const Side& to = copy.to;
    const device::Allocation& results = *copy.from.allocation;
    const bool sameSize = to.pageable()
                              ? to.object.base == to.address && to.room == download.size
                              : to.offset() == 0 && to.allocation->size() == download.size;
    if (!sameSize || results.firstUndefined(0, download.size)) return;
    const Range rest{to.address + download.bytes, to.address + download.size};
    std::vector<std::byte> onHost(rest.end - rest.begin);
    if (!state_.channel.read(rest.begin, onHost) ||
        std::ranges::equal(onHost, results.bytes().subspan(download.bytes))) {
      return;
    }
    const Finding finding{.code = Code::BadCopy,
                          .message = msg("host.short-download", {{"bytes", download.bytes},
                                                                 {"size", download.size},
                                                                 {"name", download.name}}),
                          .where = download.where,
                          .details = {download.explanation},
                          .advice = msg("host.advice.short-download")};
    state_.check<UndefinedValues>().reportIfUsed(rest, results, finding,
                                                 msg("host.role.past-copy"));
  }

  std::map<const device::Allocation*, ShortCopy> uploads_;  // each array's latest, if it was short
};

const Registered<ShortCopies> kShortCopies("short-copies");

}  // namespace
}  // namespace gridstride::cuda
