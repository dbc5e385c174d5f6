#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace gridstride::sandbox {

struct Usage {
  std::chrono::milliseconds cpuTime{0};
  std::uint64_t memoryBytes = 0;
  std::uint64_t tasks = 0;
};

std::vector<int> childrenOf(int pid);

// What `child` and all other descendants of this process use now, with the time of ended ones.
Usage measureDescendants(int child);

// The size of what a folder holds. An empty file counts as one block.
std::uint64_t measureFolder(const std::string& folder);

}  // namespace gridstride::sandbox
