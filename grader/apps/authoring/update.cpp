#include "apps/authoring/update.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "apps/authoring/handout.h"
#include "apps/authoring/receipt.h"
#include "apps/authoring/starter.h"
#include "apps/student/exercise.h"
#include "apps/student/progress.h"
#include "base/error.h"
#include "base/message.h"
#include "judge/course/emit.h"

namespace gridstride::authoring {
namespace {

using course::Course;
using course::Lesson;

bool isWhole(const fs::path& root) {
  try {
    return !course::loadCourse(root).isHandout;
  } catch (const Error&) {
    return false;
  }
}

Course loadHandout(const fs::path& source) {
  if (!fs::is_regular_file(source / course::kManifest)) {
    throw Error(fmt::format(
        "{} is not a folder with a course.yaml. Unpack or clone the new handout, and name its "
        "folder.",
        source.string()));
  }
  Course handout = course::loadCourse(source);
  if (!handout.isHandout) {
    throw Error(
        fmt::format("{} is a whole course, with its answers. Make a handout of it with "
                    "`grader handout DIR`, and update from that.",
                    source.string()));
  }
  return handout;
}

// The copy may be broken, and an update is then the way to mend it.
Course loadCopy(const fs::path& root, const Course& handout) {
  Course copy{.root = root, .title = handout.title};
  try {
    copy = course::loadCourse(root);
  } catch (const Error&) {
    if (!fs::exists(root / Receipt::kFile)) throw;
    return copy;
  }
  if (!copy.isHandout) {
    throw Error(
        fmt::format("{} is a whole course, and only a handout can be updated", root.string()));
  }
  const auto isShared = [&](const Lesson& lesson) { return handout.find(lesson.name) != nullptr; };
  if (copy.title != handout.title && std::ranges::none_of(copy.lessons, isShared)) {
    throw Error(fmt::format("your copy is of \"{}\", and that handout is of another course, \"{}\"",
                            copy.title, handout.title));
  }
  return copy;
}

// The handout's lessons, with each that only the copy has after the one that it followed there.
std::string mergedManifest(const Course& copy, const Course& handout) {
  Course merged = course::parseCourse(copy.root, course::emitManifest(handout));
  auto place = merged.lessons.begin();
  for (const Lesson& old : copy.lessons) {
    const auto same = std::ranges::find_if(merged.lessons, [&](const Lesson& lesson) {
      return lesson.name == old.name || lesson.exercise == old.exercise;
    });
    place = (same == merged.lessons.end() ? merged.lessons.insert(place, old) : same) + 1;
  }
  return course::emitManifest(merged);
}

// So that a pass from version 0.1.0 is not taken for one of the lesson that is about to arrive.
void pinProgressAt(const fs::path& root) try {
  student::pinProgress(course::loadCourse(root));
} catch (const Error&) {
  // The copy may be broken, and an update is then the way to mend it.
}

class Updater {
 public:
  Updater(const fs::path& root, const Course& handout)
      : copy_(loadCopy(root, handout)), handout_(handout), receipt_(Receipt::read(root)) {}

  std::vector<Change> run() {
    Files files = handoutFiles(handout_, handout_);
    files.erase(course::kManifest);
    files.erase(Receipt::kFile);
    Files starter = starterFiles(handout_);
    keepWhatIsNewer(files, starter);
    files.merge(starter);
    pinProgressAt(copy_.root);
    for (const Lesson& old : copy_.lessons) followExercise(old);
    for (const auto& [name, contents] : files) bring(name, contents);
    // Files that were missing are back, so the copy's own lessons may be readable now.
    if (copy_.lessons.empty()) copy_ = loadCopy(copy_.root, handout_);
    bringManifest(mergedManifest(copy_, handout_));
    writeFile(copy_.root / Receipt::kFile, receipt_.text());
    return std::move(changes_);
  }

 private:
  // No lesson goes back to an older version. A week that was missed may still be added, without its
  // versions of the files that it shares with a later one, of which the grader is one.
  void keepWhatIsNewer(Files& files, Files& starter) {
    const Receipt theirs = Receipt::read(handout_.root);
    std::int64_t latest = 0;
    for (const Lesson& lesson : handout_.lessons) {
      const std::int64_t date = theirs.dateOf(lesson.name);
      if (date < receipt_.dateOf(lesson.name))
        throw Error(msg("command.update.older", {{"lesson", lesson.name}}).text());
      receipt_.date(lesson.name, date);
      latest = std::max(latest, date);
    }
    for (const Lesson& lesson : copy_.lessons) {
      if (receipt_.dateOf(lesson.name) <= latest) continue;
      for (const fs::path& file : publicFiles(copy_, lesson)) files.erase(copy_.relative(file));
      starter.clear();
    }
  }

  // The work on a lesson goes with its exercise to a new path.
  void followExercise(const Lesson& old) {
    const auto now = std::ranges::find(handout_.lessons, old.name, &Lesson::name);
    if (now == handout_.lessons.end()) return;
    carry(old, *now);
    for (const std::string& name : old.files)
      carry(course::withFile(old, name), course::withFile(*now, name));
  }

  void carry(const Lesson& old, const Lesson& now) {
    const fs::path from = copy_.relative(old.exercise), to = handout_.relative(now.exercise);
    if (!fs::exists(old.exercise) || fs::exists(copy_.root / to)) return;
    const std::string work = readFile(old.exercise);
    if (receipt_.matches(from, work)) return;
    student::writeThroughLinks(copy_.root / to, work);
    receipt_.record(to, readFile(old.stub));
    changes_.push_back({Change::Kind::Copied, to, from});
  }

  void bring(const fs::path& name, const std::string& contents) {
    const fs::path file = copy_.root / name;
    if (!fs::exists(file)) {
      write(Change::Kind::Added, name, contents);
    } else if (const std::string present = readFile(file); sameText(present, contents)) {
      receipt_.record(name, contents);
    } else if (receipt_.matches(name, present)) {
      write(Change::Kind::Updated, name, contents);
    } else if (!receipt_.matches(name, contents)) {
      keep(name, contents);
    }
  }

  // A changed stub is mentioned once. Any other kept file is mentioned until it is taken.
  void keep(const fs::path& name, const std::string& contents) {
    for (const Lesson& lesson : handout_.lessons) {
      for (const Lesson& file : course::eachFile(lesson)) {
        if (handout_.relative(file.exercise) != name) continue;
        receipt_.record(name, contents);
        return changes_.push_back({Change::Kind::Kept, name, handout_.relative(file.stub)});
      }
    }
    changes_.push_back({Change::Kind::Kept, name, handout_.root / name});
  }

  // It has to agree with the lessons' files, so it is the one edit that cannot stay in place.
  void bringManifest(const std::string& contents) {
    const std::string present = readFile(copy_.root / course::kManifest);
    if (sameText(present, contents)) return receipt_.record(course::kManifest, contents);
    if (receipt_.matches(course::kManifest, present)) {
      return write(Change::Kind::Updated, course::kManifest, contents);
    }
    if (receipt_.matches(course::kManifest, contents) && !copy_.lessons.empty()) return;
    const fs::path backup = student::keepBackup(copy_, course::kManifest, present);
    write(Change::Kind::Replaced, course::kManifest, contents);
    changes_.back().other = copy_.relative(backup);
  }

  void write(Change::Kind kind, const fs::path& name, const std::string& contents) {
    student::writeThroughLinks(copy_.root / name, contents);
    allowToRun(copy_.root / name, contents);
    receipt_.record(name, contents);
    changes_.push_back({kind, name});
  }

  Course copy_;
  const Course& handout_;
  Receipt receipt_;
  std::vector<Change> changes_;
};

}  // namespace

std::vector<Change> updateCopy(const fs::path& root, const fs::path& source) {
  if (source.empty() || isWhole(root) || isWhole(source)) {
    pinProgressAt(root);
    if (auto mended = mendLessons(root); source.empty() || !mended.empty()) return mended;
  }
  const Course handout = loadHandout(source);
  if (fs::equivalent(root, handout.root)) {
    throw Error(
        "that is this very copy. Run `grader update NEW_HANDOUT` in your own copy's folder.");
  }
  std::vector<Change> changes = Updater(fs::canonical(root), handout).run();
  // What the instructor has edited is for the next handout to mend.
  std::ranges::copy_if(mendLessons(root), std::back_inserter(changes),
                       [](const Change& change) { return change.kind != Change::Kind::Kept; });
  return changes;
}

}  // namespace gridstride::authoring
