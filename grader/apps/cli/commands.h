#pragma once

#include <span>
#include <string_view>

#include "apps/cli/arguments.h"

namespace gridstride::cli {

enum class Audience { Students, Instructors, Automation };

// A subcommand is one function, in a *_command.cpp or *_commands.cpp, and one row in commands.cpp.
struct Command {
  std::string_view name;
  Audience audience;
  MessageId summary;
  int (*run)(Arguments&);    // returns the exit status; null if this program lacks it
  std::string_view program;  // the one in libexec/ that has it, unless all have
};

std::span<const Command> commands();

// What a command line asks for. Words that name no command are a lesson to grade or, if there are
// none, a request for the student's status.
struct Request {
  Command command;
  std::vector<std::string> words;  // without the command's name

  explicit Request(std::vector<std::string> line);

  bool isStatus() const;

  // Only if this program has the command. May throw Arguments::Help.
  int run() const;
};

// The text of `grader --help`.
Message overview();

}  // namespace gridstride::cli
