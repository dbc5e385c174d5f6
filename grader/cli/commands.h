#pragma once

#include <span>
#include <string_view>

#include "cli/arguments.h"

namespace gridstride::cli {

enum class Audience { Students, Instructors, Automation };

// A subcommand is one function, in NAME_command.cpp, and one row in commands.cpp.
struct Command {
  std::string_view name;
  Audience audience;
  std::string_view summary;
  int (*run)(Arguments&);  // returns the exit status
};

std::span<const Command> commands();

// Null if there is no such command.
const Command* findCommand(std::string_view name);

}  // namespace gridstride::cli
