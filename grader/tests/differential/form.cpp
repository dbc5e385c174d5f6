#include "tests/differential/form.h"

#include <algorithm>
#include <sstream>

namespace gridstride::differential {
namespace {

using ptx::Type;

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text + separator);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::vector<Type> typesOf(std::string_view letters, const std::string& spelling) {
  std::vector<Type> named;
  for (const std::string& word : split(spelling, '.')) {
    if (const std::optional<Type> type = ptx::parseType(word)) named.push_back(*type);
  }
  std::vector<Type> types;
  for (const char letter : letters) {
    switch (letter) {
      case 't': types.push_back(named.at(0)); break;
      case 's': types.push_back(named.at(named.size() - 1)); break;
      case 'w': types.push_back(static_cast<Type>(static_cast<int>(named.at(0)) + 1)); break;
      case 'p': types.push_back(Type::Pred); break;
      case 'h': types.push_back(Type::B16); break;
      case 'u': types.push_back(Type::B32); break;
      default: types.push_back(Type::B64); break;
    }
  }
  return types;
}

std::string plainBody(const Form& form) {
  std::string body = form.outputs.size() == 2 ? "$ x|y" : "$ x";
  for (std::size_t k = 0; k < form.inputs.size(); ++k) body.append(", ").push_back("abcd"[k]);
  return body + ";";
}

}  // namespace

std::vector<std::string> expandChoices(std::string_view text) {
  const std::size_t open = text.find('<');
  if (open == std::string_view::npos) return {std::string(text)};
  const std::size_t close = text.find('>');
  const std::vector<std::string> tails = expandChoices(text.substr(close + 1));
  std::vector<std::string> texts;
  for (const std::string& choice :
       split(std::string(text.substr(open + 1, close - open - 1)), '|')) {
    for (const std::string& tail : tails) {
      texts.push_back(std::string(text.substr(0, open)).append(choice).append(tail));
    }
  }
  return texts;
}

std::vector<Form> expand(const Pattern& pattern) {
  const std::vector<std::string> sides = split(pattern.shape, '=');
  std::vector<Form> forms;
  for (const std::string& spelling : expandChoices(pattern.spelling)) {
    Form form{spelling,
              pattern.body,
              typesOf(sides.at(0), spelling),
              typesOf(sides.at(1), spelling),
              pattern.tolerance,
              pattern.hopper};
    if (!pattern.note.empty()) form.name.append(" ").append(pattern.note);
    if (form.body.empty()) form.body = plainBody(form);
    form.body.replace(form.body.find('$'), 1, spelling);
    forms.push_back(std::move(form));
  }
  return forms;
}

std::vector<Form> allForms() {
  std::vector<Form> forms;
  for (const auto& patterns :
       {arithmeticPatterns(), conversionPatterns(), movementPatterns(), hopperPatterns()}) {
    for (const Pattern& pattern : patterns)
      std::ranges::move(expand(pattern), back_inserter(forms));
  }
  return forms;
}

int architectureFor(const Form& form) {
  const auto has = [&](std::string_view word) { return form.name.find(word) != std::string::npos; };
  const bool newer = has("bf16") || has("NaN") || has("xorsign") || has("relu") || has("redux") ||
                     has("satfinite") || has("f16x2.f32") ||
                     ((has("min") || has("max")) && has("f16"));
  return newer || form.hopper ? 90 : 75;
}

}  // namespace gridstride::differential
