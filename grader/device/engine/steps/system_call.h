#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "device/engine/execution.h"

// The functions that a module only declares, since the driver or the device's runtime has them.
namespace gridstride::device {

// One thread's call.
struct Caller {
  static constexpr std::size_t kLongestText = 1 << 16;

  Cursor& cursor;
  const Step& step;
  int lane;
  const std::vector<Planes>& arguments;
  bool perThread = false;  // it was built for --default-stream per-thread

  std::uint64_t argument(std::size_t k) const;
  std::uint64_t stream(std::size_t k) const;  // the handle that the argument stands for

  // Up to 8 bytes. Nothing if they are not all inside one live allocation.
  std::optional<std::uint64_t> read(Address address, unsigned bytes) const;
  void write(Address address, std::uint64_t value, unsigned bytes) const;
  std::string text(std::uint64_t address, std::size_t most = kLongestText) const;

 private:
  void refuse(Address address, AccessKind kind) const;
};

struct SystemFunction {
  std::string_view name;
  std::size_t arguments;
  std::uint64_t (*run)(const Caller&);
};

// `const SystemFunctions kMyCalls{kMyFunctions};` in any file gives the simulator those too.
struct SystemFunctions {
  explicit SystemFunctions(std::span<const SystemFunction> rows) {
    all().insert(all().end(), rows.begin(), rows.end());
  }
  static std::vector<SystemFunction>& all();
};

// As malloc, and as free of the first argument.
std::uint64_t allocateOnHeap(const Caller& caller, std::uint64_t size);
std::uint64_t freeOnHeap(const Caller& caller);

}  // namespace gridstride::device
