#include "apps/cli/commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace gridstride::cli {

int doctorCommand(Arguments&);
int gradeCommand(Arguments&);
int hintCommand(Arguments&);
int listCommand(Arguments&);
int quizCommand(Arguments&);
int readCommand(Arguments&);
int resetCommand(Arguments&);
int solutionCommand(Arguments&);
int statusCommand(Arguments&);
int watchCommand(Arguments&);

// Each of these is null in every program but the one that its row names.
[[gnu::weak]] int allCommand(Arguments&);
[[gnu::weak]] int checkCommand(Arguments&);
[[gnu::weak]] int classCommand(Arguments&);
[[gnu::weak]] int exportCommand(Arguments&);
[[gnu::weak]] int handoutCommand(Arguments&);
[[gnu::weak]] int initCommand(Arguments&);
[[gnu::weak]] int mergeCommand(Arguments&);
[[gnu::weak]] int newCommand(Arguments&);
[[gnu::weak]] int runCommand(Arguments&);
[[gnu::weak]] int serveCommand(Arguments&);
[[gnu::weak]] int updateCommand(Arguments&);

namespace {

constexpr auto kStudents = Audience::Students, kInstructors = Audience::Instructors;

constexpr Command kGrade = {"", kStudents, "help.command.grade", gradeCommand};
constexpr Command kStatus = {"", kStudents, "help.command.status", statusCommand};

constexpr std::array kCommands = std::to_array<Command>({
    {"list", kStudents, "help.command.list", listCommand},
    {"read", kStudents, "help.command.read", readCommand},
    {"hint", kStudents, "help.command.hint", hintCommand},
    {"quiz", kStudents, "help.command.quiz", quizCommand},
    {"watch", kStudents, "help.command.watch", watchCommand},
    {"serve", kStudents, "help.command.serve", serveCommand, "grader-web"},
    {"solution", kStudents, "help.command.solution", solutionCommand},
    {"reset", kStudents, "help.command.reset", resetCommand},
    {"run", kStudents, "help.command.run", runCommand, "grader-run"},
    {"doctor", kStudents, "help.command.doctor", doctorCommand},
    {"init", kStudents, "help.command.init", initCommand, "grader-authoring"},
    {"update", kStudents, "help.command.update", updateCommand, "grader-authoring"},
    {"new", kInstructors, "help.command.new", newCommand, "grader-authoring"},
    {"check", kInstructors, "help.command.check", checkCommand, "grader-authoring"},
    {"handout", kInstructors, "help.command.handout", handoutCommand, "grader-authoring"},
    {"all", Audience::Automation, "help.command.all", allCommand, "grader-class"},
    {"class", Audience::Automation, "help.command.class", classCommand, "grader-class"},
    {"merge", Audience::Automation, "help.command.merge", mergeCommand, "grader-class"},
    {"export", Audience::Automation, "help.command.export", exportCommand, "grader-class"},
});

// The first word that is neither an option nor the value of one that may come before a command.
auto firstOperand(std::vector<std::string>& words) {
  constexpr std::array kTakeValues = {"--course", "--backend", "--seed", "--html"};
  auto word = words.begin();
  for (; word != words.end() && word->starts_with('-'); ++word) {
    const bool takesValue = std::count(kTakeValues.begin(), kTakeValues.end(), *word) > 0;
    if (takesValue && word + 1 != words.end()) ++word;
  }
  return word;
}

std::string commandList(Audience audience) {
  std::string text;
  for (const Command& command : kCommands) {
    if (command.audience != audience) continue;
    text += fmt::format("  grader {:<15} {}\n", command.name, msg(command.summary).text());
  }
  return text;
}

}  // namespace

std::span<const Command> commands() { return kCommands; }

Request::Request(std::vector<std::string> line) : command(kStatus), words(std::move(line)) {
  const auto operand = firstOperand(words);
  if (operand == words.end()) return;
  const auto* named = std::ranges::find(kCommands, *operand, &Command::name);
  command = named != kCommands.end() ? *named : kGrade;
  if (named != kCommands.end()) words.erase(operand);
}

bool Request::isStatus() const { return command.run == kStatus.run; }

int Request::run() const {
  Arguments arguments(command.name.empty() ? "grader" : fmt::format("grader {}", command.name),
                      msg(command.summary), words);
  return command.run(arguments);
}

Message overview() {
  return msg("help.overview", {{"students", commandList(kStudents)},
                               {"instructors", commandList(kInstructors)},
                               {"automation", commandList(Audience::Automation)}});
}

}  // namespace gridstride::cli
