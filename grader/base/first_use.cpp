#include "base/first_use.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <set>

#include "base/error.h"
#include "base/message.h"

namespace gridstride {
namespace {

// Through bash, since a copy that came in an archive may have lost its permission to run.
bool runBuilder(std::string builder, std::string target) {
  std::string shell = "bash";
  const std::array<char*, 4> argv = {shell.data(), builder.data(), target.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  return ::posix_spawnp(&child, argv[0], nullptr, nullptr, argv.data(), environ) == 0 &&
         TEMP_FAILURE_RETRY(::waitpid(child, &status, 0)) == child && status == 0;
}

}  // namespace

void requireBuilt(const std::string& target) {
  const char* builder = std::getenv("GRIDSTRIDE_BUILDER");
  if (builder == nullptr) return;
  static std::mutex mutex;
  static std::set<std::string> built;
  const std::lock_guard held(mutex);
  if (built.contains(target)) return;
  if (!runBuilder(builder, target)) {
    throw Error(msg("command.part-failed", {{"target", target}}).text());
  }
  built.insert(target);
}

}  // namespace gridstride
