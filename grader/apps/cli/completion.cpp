#include "apps/cli/completion.h"

#include <algorithm>
#include <utility>

#include "apps/cli/commands.h"
#include "base/error.h"
#include "base/text.h"

namespace gridstride::cli {
namespace {

using Words = std::vector<std::string>;

std::vector<Option> optionsOf(Request request) {
  if (request.command.run == nullptr) return {};
  request.words = {"--help"};
  try {
    request.run();
  } catch (const Arguments::Help& help) {
    return help.options;
  }
  return {};
}

Words lessonNames(const Words& before) {
  const auto option = std::find(before.begin(), before.end(), "--course");
  const bool named = option != before.end() && option + 1 != before.end();
  const std::optional<fs::path> root = course::findCourse(named ? *(option + 1) : ".");
  if (!root) return {};
  try {
    Words names;
    for (const course::Lesson& lesson : course::loadCourse(*root).lessons) {
      names.push_back(lesson.name);
    }
    return names;
  } catch (const Error&) {
    return {};  // the command itself will say what is wrong with the course
  }
}

// The option or positional argument that the word after `words` belongs to.
const Option* receiver(const std::vector<Option>& options, const Words& words) {
  const Option* waiting = nullptr;
  std::size_t operands = 0;
  for (const std::string& word : words) {
    const bool isValue = std::exchange(waiting, nullptr) != nullptr;
    if (!isValue && !word.starts_with('-')) ++operands;
    for (const Option& option : options) {
      const bool named =
          word.starts_with('-') && std::ranges::count(splitAt(option.names, ','), word) > 0;
      if (!isValue && named && !std::holds_alternative<bool*>(option.target)) waiting = &option;
    }
  }
  if (waiting != nullptr) return waiting;
  for (const Option& option : options) {
    if (option.names.starts_with('-')) continue;
    if (operands-- == 0 || std::holds_alternative<Words*>(option.target)) return &option;
  }
  return nullptr;
}

Words candidates(const Words& before, const std::string& word) {
  const Request request(before);
  const std::vector<Option> options = optionsOf(request);
  Words all;
  if (word.starts_with('-')) {
    for (const Option& option : options) {
      for (const std::string_view name : splitAt(option.names, ',')) all.emplace_back(name);
    }
    all.emplace_back("--help");
  } else if (const Option* option = receiver(options, request.words)) {
    const bool isLesson = option->names.starts_with("LESSON") || option->names == "--lesson";
    all = isLesson ? lessonNames(before) : option->choices;
  } else if (request.isStatus()) {
    all = lessonNames(before);
    for (const Command& command : commands()) all.emplace_back(command.name);
  }
  return all;
}

}  // namespace

Words complete(Words words) {
  if (words.empty()) words.emplace_back();
  const std::string word = words.back();
  words.pop_back();
  Words all = candidates(words, word);
  std::erase_if(all, [&](const std::string& candidate) { return !candidate.starts_with(word); });
  return all;
}

}  // namespace gridstride::cli
