#pragma once

#include <cstdint>
#include <filesystem>

namespace gridstride {

// In bytes: the machine's memory, or what a control group allows this process if that is less.
struct MachineMemory {
  std::uint64_t total = 0;
  std::uint64_t available = 0;  // free, or held only as a cache of files; swap counts
};

// `root` holds proc/ and sys/.
MachineMemory machineMemory(const std::filesystem::path& root = "/");

// Throws Error if so little is available that Linux would soon kill something. A machine that was
// nearly as full `before` is left to cope.
void requireSpareMemory(const MachineMemory& memory, std::uint64_t before);

// Call this before touching about so many bytes, and now and then while memory may grow unseen. It
// does the above if enough bytes or time have gone by, and otherwise costs a reading of the clock.
void expectMemoryUse(std::uint64_t bytes = 0);

}  // namespace gridstride
