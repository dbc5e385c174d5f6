#include "apps/class/submissions/names.h"

#include <algorithm>

#include "base/text.h"

namespace gridstride::submissions {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string_view baseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool isDigits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string oneLine(std::string_view bytes) {
  return replaced(replaced(printable(bytes), "\n", "\\x0a"), "\t", "\\x09");
}

bool isSourceName(std::string_view name) { return lowerCase(name).ends_with(".cu"); }

std::string_view withoutCopyMark(std::string_view stem) {
  constexpr std::size_t kUuidLength = 37;  // with the dash before it
  if (stem.size() > kUuidLength) {
    const std::string_view tail = stem.substr(stem.size() - kUuidLength);
    if (tail[0] == '-' && std::ranges::count(tail, '-') == 5 &&
        tail.find_first_not_of("-0123456789abcdefABCDEF") == std::string_view::npos) {
      return stem.substr(0, stem.size() - kUuidLength);
    }
  }
  const bool bracketed = stem.ends_with(')');
  const std::size_t mark = stem.rfind(bracketed ? '(' : '-');
  if (mark == std::string_view::npos) return stem;
  const std::string_view number = stem.substr(mark + 1, stem.size() - mark - (bracketed ? 2 : 1));
  return isDigits(number) ? trim(stem.substr(0, mark)) : stem;
}

std::string_view archiveStem(std::string_view name) {
  for (const std::string_view ending : {".zip", ".tar", ".tar.gz", ".tgz"}) {
    if (lowerCase(name).ends_with(ending)) return name.substr(0, name.size() - ending.size());
  }
  return name;
}

bool isClutter(std::string_view name) {
  if (name == "__MACOSX" || name == "node_modules" || name == "CMakeFiles") return true;
  if (name.starts_with("._")) return true;
  // A student with one name is often enrolled with "." for the other.
  return name.starts_with('.') && name.find("_assignsubmission_") == std::string_view::npos;
}

bool isCourseFolder(std::string_view name) {
  constexpr std::string_view kFolders[] = {"solutions", "lessons", "grader", "docs", "build"};
  return std::ranges::count(kFolders, name) > 0 || name.starts_with("build-");
}

}  // namespace gridstride::submissions
