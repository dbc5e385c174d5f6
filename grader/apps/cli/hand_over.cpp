#include "apps/cli/hand_over.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/error.h"
#include "base/layout.h"

namespace gridstride::cli {

fs::path programOf(const Command& command) { return programDir() / command.program; }

void handOver(const Command& command, std::vector<std::string> line) {
  std::string program = programOf(command);
  if (!fs::exists(program)) {
    throw Error(
        msg("command.not-built", {{"command", command.name}, {"target", command.program}}).text());
  }
  if (fs::equivalent(program, "/proc/self/exe")) {
    throw Error(fmt::format("{} lacks the command {}", program, command.name));
  }
  std::vector<char*> argv = {program.data()};
  for (std::string& word : line) argv.push_back(word.data());
  argv.push_back(nullptr);
  ::execv(program.c_str(), argv.data());
  throw Error(fmt::format("cannot start {}: {}", program, std::strerror(errno)));
}

}  // namespace gridstride::cli
