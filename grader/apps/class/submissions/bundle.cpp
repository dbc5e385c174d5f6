#include "apps/class/submissions/bundle.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <utility>

#include "apps/class/submissions/names.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"

namespace gridstride::submissions {
namespace {

using course::AnswerFile;
using ItemSpan = std::span<const Item* const>;
using Role = AnswerFile::Role;

// Then, for each file, a line "ROLE SPARE PRESENT BYTES NAME" and its text.
constexpr std::string_view kBundle = "// The files of one answer, format 1\n";

fs::path folderOf(const std::string& path) { return fs::path(path).parent_path(); }

// Whether the file may be `wanted` as an LMS, a browser or Windows has renamed it.
bool mayBeNamed(const Item& item, const fs::path& wanted) {
  const fs::path name = lowerCase(baseName(item.path)), meant = lowerCase(wanted.native());
  if (name.extension() != meant.extension()) return false;
  const std::string whole = name.stem();
  for (std::string_view stem = whole, longer; stem != longer;
       longer = std::exchange(stem, withoutCopyMark(stem))) {
    if (stem == meant.stem().native()) return true;
  }
  return false;
}

// A download renames files and may lose their folders, so a name is sought ever more loosely.
class Download final : public course::Shelf {
 public:
  Download(ItemSpan items, const Item& main, std::span<const LessonName> lessons)
      : items_(items), main_(main), lessons_(lessons) {}

  // Why a file that was sought could not be taken; empty if there is no such file.
  const Message& doubt(const std::string& origin) { return doubts_[origin]; }

  std::string find(const std::string& includer, const std::string& written,
                   const std::string& name) override {
    const fs::path exact =
        includer.empty() ? folderOf(main_.path) / name : folderOf(includer) / written;
    const fs::path path = exact.lexically_normal();
    std::vector<const Item*> found = select([&](const Item& it) { return it.path == path; });
    for (const bool anywhere : {false, true}) {
      if (!found.empty()) break;
      found = select([&](const Item& it) {
        return (anywhere || folderOf(it.path) == path.parent_path()) &&
               mayBeNamed(it, path.filename());
      });
    }
    if (found.empty()) return {};
    const Item& first = *found.front();
    const auto other =
        std::ranges::find_if(found, [&](const Item* it) { return it->hash != first.hash; });
    if (first.staged.empty()) {
      doubts_[first.path] = msg("submission.refused.part", {{"file", first.path}});
    } else if (other != found.end()) {
      doubts_[first.path] =
          msg("submission.refused.two-parts",
              {{"name", oneLine(written)}, {"first", first.path}, {"second", (*other)->path}});
    }
    return first.path;
  }

  std::vector<std::string> sourcesBeside(const std::string& origin) override {
    const fs::path folder = folderOf(origin.empty() ? main_.path : origin);
    std::vector<std::string> sources;
    for (const Item* item : items_) {
      if (item->staged.empty() || !course::isCompiledName(item->path)) continue;
      if (folderOf(item->path) == folder && !isALessons(*item)) sources.push_back(item->path);
    }
    return sources;
  }

  // util-1.cu is util.cu, unless that is here too.
  std::string nameOf(const std::string& origin) override {
    const fs::path path = origin;
    const std::string stem = path.stem();
    const std::string name = std::string(withoutCopyMark(stem)) + path.extension().native();
    const auto namesakes = select([&](const Item& it) {
      return folderOf(it.path) == path.parent_path() && mayBeNamed(it, name);
    });
    return namesakes.size() == 1 ? name : path.filename().native();
  }

  std::string read(const std::string& origin) override {
    const auto found = select([&](const Item& it) { return it.path == origin; });
    const Item& item = origin == main_.path || found.empty() ? main_ : *found.front();
    return item.staged.empty() ? "" : readFile(item.staged);
  }

 private:
  template <class Matches>
  std::vector<const Item*> select(const Matches& matches) const {
    std::vector<const Item*> found(items_.begin(), items_.end());
    std::erase_if(found, [&](const Item* item) { return !matches(*item); });
    return found;
  }

  bool isALessons(const Item& item) const {
    if (isSourceName(item.path) && lessonOfFile(item.path, lessons_) != nullptr) return true;
    return std::ranges::any_of(lessons_, [&](const LessonName& lesson) {
      return std::ranges::any_of(lesson.rules.files,
                                 [&](const auto& file) { return mayBeNamed(item, file.name); });
    });
  }

  ItemSpan items_;
  const Item& main_;
  std::span<const LessonName> lessons_;
  std::map<std::string, Message> doubts_;
};

// Makes `main` stand for its whole answer, and adds to `parts` the files that are surely of it.
void bundle(Item& main, Download download, const LessonName& lesson, std::set<std::string>& parts) {
  const course::Answer answer = course::gatherAnswer(download, main.path, lesson.rules);
  // A file that only looks like a bundle is wrapped in one, so that it is not opened as one.
  if (answer.size() == 1 && !download.read(main.path).starts_with(kBundle)) return;

  std::string text(kBundle);
  Message doubt;
  for (const AnswerFile& file : answer) {
    const bool isFile = file.role != Role::Alias && !file.origin.empty();
    const std::string contents = isFile ? download.read(file.origin) : file.origin;
    text += fmt::format("{} {:d} {:d} {} {}\n{}", static_cast<int>(file.role), file.spare, isFile,
                        contents.size(), file.name, contents);
    if (!isFile || file.spare || file.role == Role::Main) continue;
    parts.insert(file.origin);
    if (doubt.empty() && file.role != Role::CourseHeader) doubt = download.doubt(file.origin);
  }
  if (!doubt.empty()) {
    main = {main.path, Item::Kind::Refused, {}, doubt};
    return;
  }
  main.hash = sha256(text);
  main.staged = stagedFile(main.staged.parent_path(), main.hash);
  writeFile(main.staged, text);
}

}  // namespace

std::vector<Item> bundleAnswers(ItemSpan items, std::span<const LessonName> lessons,
                                bool byElimination) {
  const auto lessonOf = [&](const Item& item) {
    return isSourceName(item.path) ? lessonOfFile(item.path, lessons) : nullptr;
  };
  // Where no file names a lesson, any may turn out to be the work for the only one that is wanted.
  const LessonName* only = nullptr;
  if (byElimination && std::ranges::count_if(lessons, &LessonName::wanted) == 1 &&
      std::ranges::none_of(items, [&](const Item* item) { return lessonOf(*item) != nullptr; })) {
    only = &*std::ranges::find_if(lessons, &LessonName::wanted);
  }

  std::vector<Item> bundled;
  std::set<std::string> parts;
  for (const Item* item : items) {
    Item& main = bundled.emplace_back(*item);
    if (item->kind != Item::Kind::Source || item->staged.empty()) continue;
    if (const LessonName* lesson = only != nullptr ? only : lessonOf(*item)) {
      bundle(main, Download(items, *item, lessons), *lesson, parts);
    }
  }
  std::erase_if(bundled, [&](const Item& item) {
    return parts.contains(item.path) && item.kind != Item::Kind::Refused &&
           lessonOf(item) == nullptr;
  });
  return bundled;
}

course::Answer openStaged(const fs::path& staged, const fs::path& folder) {
  const std::string text = readFile(staged);
  if (!text.starts_with(kBundle)) return {{.origin = staged}};

  course::Answer answer;
  std::istringstream in(text.substr(kBundle.size()));
  for (int role = 0; in >> role;) {
    AnswerFile& file = answer.emplace_back(AnswerFile{static_cast<Role>(role)});
    bool isFile = false;
    std::size_t size = 0;
    in >> file.spare >> isFile >> size;
    std::getline(in.ignore(), file.name);
    file.origin.resize(std::min(size, text.size()));
    if (!in.read(file.origin.data(), std::ssize(file.origin))) {
      throw Error(staged.string() + " is damaged");
    }
    if (!isFile) continue;
    const fs::path copy = folder / std::to_string(answer.size());
    writeFile(copy, std::exchange(file.origin, copy));
  }
  if (answer.empty()) throw Error(staged.string() + " is damaged");
  return answer;
}

}  // namespace gridstride::submissions
