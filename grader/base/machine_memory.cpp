#include "base/machine_memory.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/files.h"
#include "base/message.h"

namespace gridstride {
namespace {

// The reserve must outlast what can be touched between two looks.
constexpr std::uint64_t kLeastReserve = 64 << 20, kMostReserve = 256 << 20;
constexpr std::uint64_t kBytesBetweenLooks = 32 << 20;
constexpr std::chrono::milliseconds kTimeBetweenLooks{20};

// The names of a control group's files and figures, in its two versions.
struct GroupFiles {
  std::string_view controller, folder, limit, usage, activeCache, inactiveCache;
};
constexpr std::array<GroupFiles, 2> kGroupFiles = {{
    {"::", "sys/fs/cgroup", "max", "current", "active_file", "inactive_file"},
    {":memory:", "sys/fs/cgroup/memory", "limit_in_bytes", "usage_in_bytes", "total_active_file",
     "total_inactive_file"},
}};

// The file's first word, or the second of the line that begins with `key`.
std::optional<std::uint64_t> figureIn(const fs::path& file, std::string_view key = {}) {
  std::ifstream in(file);
  for (std::string word; !key.empty() && in >> word && word != key;) {
    in.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  std::uint64_t figure = 0;
  return in >> figure ? std::optional(figure) : std::nullopt;
}

void keepWithinGroup(const fs::path& group, const GroupFiles& files, MachineMemory& memory) {
  const auto fileOf = [&](std::string_view name) {
    return (group / "memory").replace_extension(name);
  };
  const auto limit = figureIn(fileOf(files.limit));
  if (!limit || *limit >= std::numeric_limits<std::int64_t>::max() / 2) return;
  std::uint64_t held = figureIn(fileOf(files.usage)).value_or(0);
  for (const std::string_view cache : {files.activeCache, files.inactiveCache}) {
    held -= std::min(held, figureIn(fileOf("stat"), cache).value_or(0));
  }
  memory.total = std::min(memory.total, *limit);
  memory.available = std::min(memory.available, *limit - std::min(*limit, held));
}

}  // namespace

MachineMemory machineMemory(const fs::path& root) {
  const auto bytesOf = [&](std::string_view key, std::uint64_t otherwise) {
    return figureIn(root / "proc/meminfo", key).value_or(otherwise / 1024) * 1024;
  };
  MachineMemory memory;
  memory.total = bytesOf("MemTotal:", sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  memory.available = bytesOf("MemAvailable:", memory.total) + bytesOf("SwapFree:", 0);
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    for (const GroupFiles& files : kGroupFiles) {
      const std::size_t at = line.find(files.controller);
      if (at == std::string::npos) continue;
      // Any group above may have the limit. In a container, the top one is the container's own.
      fs::path group = root / files.folder;
      keepWithinGroup(group, files, memory);
      const fs::path own = fs::path(line.substr(at + files.controller.size())).relative_path();
      for (const fs::path& name : own) keepWithinGroup(group /= name, files, memory);
    }
  }
  return memory;
}

void requireSpareMemory(const MachineMemory& memory, std::uint64_t before) {
  const std::uint64_t reserve = std::clamp(memory.total / 16, kLeastReserve, kMostReserve);
  if (memory.available >= std::min(reserve, before / 2)) return;
  throw Error(msg("run.out-of-memory", {{"mib", memory.total >> 20}}).text());
}

void expectMemoryUse(std::uint64_t bytes) {
  using Clock = std::chrono::steady_clock;
  static std::atomic<std::uint64_t> unseen = 0;
  static std::atomic<Clock::time_point> due = Clock::now() + kTimeBetweenLooks;
  const Clock::time_point now = Clock::now();
  if ((unseen += bytes) < kBytesBetweenLooks && now < due.load()) return;
  unseen = 0;
  due = now + kTimeBetweenLooks;
  const MachineMemory memory = machineMemory();
  static const std::uint64_t atFirst = memory.available;
  requireSpareMemory(memory, atFirst);
}

}  // namespace gridstride
