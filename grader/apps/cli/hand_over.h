#pragma once

#include <string>
#include <vector>

#include "apps/cli/commands.h"

namespace gridstride::cli {

// The program that has a command which this one lacks.
fs::path programOf(const Command& command);

// Becomes that program, with the same command line. Throws Error if it cannot.
[[noreturn]] void handOver(const Command& command, std::vector<std::string> line);

}  // namespace gridstride::cli
