#include <regex>
#include <set>

#include "apps/authoring/receipt.h"
#include "apps/authoring/update.h"
#include "apps/student/exercise.h"
#include "base/error.h"
#include "base/layout.h"

namespace gridstride::authoring {
namespace {

// The only files that have no present version. The grader's course may lack others: it may be a
// fork's, or not be installed at all.
bool isRetired(const fs::path& name) {
  return name == "solutions/lesson4/harness.cpp" || name == "solutions/lesson4/slow_addition.h";
}

// Lesson 4 had a harness and a flag, as a course and as a handout spell them.
std::string withoutLesson4sHarness(const std::string& manifest) {
  static const std::regex kLines(
      R"( +harness: "?solutions/lesson4/harness.cpp"?\r?\n|)"
      R"( +flags:\s+(\[|- ")-Xcompiler=-fsanitize-coverage=trace-pc[\]"].*\r?\n(?! +- (?!name:)))");
  std::smatch entry;
  if (!std::regex_search(manifest, entry, std::regex(R"((\n *- )name: "?lesson4"?\s)"))) {
    return manifest;
  }
  const std::size_t begin = entry.position() + 1;
  const std::size_t end = std::min(manifest.find(entry.str(1), begin), manifest.size() - 1) + 1;
  return manifest.substr(0, begin) +
         std::regex_replace(manifest.substr(begin, end - begin), kLines, "") + manifest.substr(end);
}

}  // namespace

std::vector<Change> mendLessons(const fs::path& root) {
  const Receipt shipped = Receipt::read(shareDir() / "templates/0.1.0");
  const fs::path own = course::findCourse(shareDir() / "course").value_or(shareDir() / "course");
  std::vector<Change> changes;
  std::vector<fs::path> outdated;
  std::set<fs::path> editedFolders;
  for (const auto& [name, hash] : shipped.hashes()) {
    if (!fs::exists(root / name)) continue;
    const std::string present = readFile(root / name);
    const fs::path now = own / name;
    if (shipped.matches(name, present)) {
      // A grader that came with this copy finds no other course around it.
      if ((!fs::exists(now) || fs::equivalent(now, root / name)) && !isRetired(name)) {
        throw Error("this grader has no new " + name + ": name a newer handout to update from");
      }
      outdated.emplace_back(name);
    } else if (!fs::exists(now) || !sameText(present, readFile(now))) {
      const fs::path newVersion = isRetired(name) ? now.parent_path() : now;
      if (fs::exists(newVersion)) changes.push_back({Change::Kind::Kept, name, newVersion});
      editedFolders.insert(fs::path(name).parent_path());
    }
  }

  Receipt receipt = Receipt::read(root);
  const auto update = [&](const fs::path& name, const std::string& contents) {
    const std::string present = readFile(root / name);
    if (contents == present) return;
    // The other files are replaced only as they were shipped, and this one holds the owner's work.
    if (name == course::kManifest) student::keepBackup({.root = root}, name, present);
    student::writeThroughLinks(root / name, contents);
    changes.push_back({Change::Kind::Updated, name});
    if (!receipt.matches(name, present)) return;
    receipt.record(name, contents);
    writeFile(root / Receipt::kFile, receipt.text());
  };
  for (const fs::path& name : outdated) {
    if (editedFolders.contains(name.parent_path())) continue;
    if (!isRetired(name)) {
      update(name, readFile(own / name));
    } else {
      update(course::kManifest, withoutLesson4sHarness(readFile(root / course::kManifest)));
      fs::remove(root / name);
      changes.push_back({Change::Kind::Removed, name});
    }
  }
  return changes;
}

}  // namespace gridstride::authoring
