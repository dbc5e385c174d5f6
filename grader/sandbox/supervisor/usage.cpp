#include "sandbox/supervisor/usage.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace gridstride::sandbox {
namespace {

namespace fs = std::filesystem;

// Empty if the process has just gone.
std::string readProcFile(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

fs::path folderOf(int pid) { return "/proc/" + std::to_string(pid); }

std::vector<fs::path> threadsOf(int pid) {
  std::vector<fs::path> threads;
  std::error_code gone;
  for (fs::directory_iterator it(folderOf(pid) / "task", gone), end; it != end;
       it.increment(gone)) {
    threads.push_back(it->path());
  }
  return threads;
}

std::vector<int> childrenOf(const std::vector<fs::path>& threads) {
  std::vector<int> children;
  for (const fs::path& thread : threads) {
    std::istringstream list(readProcFile(thread / "children"));
    for (int child = 0; list >> child;) children.push_back(child);
  }
  return children;
}

// Fields 14 to 17 of stat: its own time, and that of the children that it has waited for.
std::chrono::milliseconds cpuTimeOf(int pid) {
  const std::string stat = readProcFile(folderOf(pid) / "stat");
  std::istringstream fields(stat.substr(stat.rfind(')') + 1));
  std::string field;
  long ticks = 0;
  for (int number = 3; number <= 17 && fields >> field; ++number) {
    if (number >= 14) ticks += std::stol(field);
  }
  return std::chrono::milliseconds(ticks * 1000 / ::sysconf(_SC_CLK_TCK));
}

std::uint64_t kibibytesAfter(const std::string& status, const std::string& key) {
  const std::size_t at = status.find('\n' + key);
  return at != std::string::npos ? std::strtoull(&status[at + 1 + key.size()], nullptr, 10) : 0;
}

// A thread that has exited shows no memory, even the first, so the others are asked in turn.
std::uint64_t memoryOf(const std::vector<fs::path>& threads) {
  for (const fs::path& thread : threads) {
    const std::string status = readProcFile(thread / "status");
    std::uint64_t kibibytes = 0;
    for (const char* key : {"RssAnon:", "RssShmem:", "VmPTE:", "VmSwap:"}) {
      kibibytes += kibibytesAfter(status, key);
    }
    // A kernel that gives only the total, with mapped files in it.
    if (kibibytes == 0) kibibytes = kibibytesAfter(status, "VmRSS:");
    if (kibibytes > 0) return kibibytes * 1024;
  }
  return 0;
}

}  // namespace

std::vector<int> childrenOf(int pid) { return childrenOf(threadsOf(pid)); }

Usage measureDescendants(int child) {
  Usage usage;
  std::vector<int> pending = childrenOf(::getpid());
  if (pending.empty()) pending = {child};  // a kernel that does not list children
  while (!pending.empty()) {
    const int pid = pending.back();
    pending.pop_back();
    const std::vector<fs::path> threads = threadsOf(pid);
    usage.tasks += threads.size();
    usage.cpuTime += cpuTimeOf(pid);
    usage.memoryBytes += memoryOf(threads);
    for (const int next : childrenOf(threads)) pending.push_back(next);
  }
  return usage;
}

std::uint64_t measureFolder(const std::string& folder) {
  constexpr off_t kBlock = 4096;
  std::uint64_t bytes = 0;
  std::error_code gone;
  for (fs::recursive_directory_iterator it(folder, gone), end; it != end; it.increment(gone)) {
    struct stat status {};
    if (::lstat(it->path().c_str(), &status) == 0) bytes += std::max(status.st_size, kBlock);
  }
  return bytes;
}

}  // namespace gridstride::sandbox
