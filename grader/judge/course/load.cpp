#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/error.h"
#include "base/paths.h"
#include "base/target.h"
#include "base/text.h"
#include "judge/course/answer.h"
#include "judge/course/course.h"
#include "judge/course/keys.h"
#include "judge/course/load_teaching.h"
#include "judge/course/manifest.h"

namespace gridstride::course {
namespace {

std::string missingFileFix(const fs::path& file) {
  Keys neighbours;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(file.parent_path(), absent)) {
    neighbours.push_back(entry.path().filename());
  }
  const auto meant = closestMatch(file.filename().string(), neighbours);
  return meant ? fmt::format("Its folder has `{}`: is that the one?", *meant)
               : "Create it, or correct the path, which starts from the folder of course.yaml.";
}

class Loader {
 public:
  explicit Loader(const fs::path& root) { course_.root = root; }

  Course read(const Value& document) {
    const Mapping top(document, "the course", kCourseKeys);
    top.require("format");
    course_.title = top.text("title");
    if (const auto seed = top.get("seed")) course_.seed = seed->number(0, UINT64_MAX);
    if (const auto seed = top.get("private_seed"))
      course_.privateSeed = seed->number(0, UINT64_MAX);
    course_.isHandout = top.flag("handout");
    Lesson defaults;
    readInherited(top, defaults);
    top.require("lessons");
    for (const Value& item : top.list("lessons")) {
      course_.lessons.push_back(readLesson(Mapping(item, "a lesson", kLessonKeys), defaults));
      defaults.part = course_.lessons.back().part;
    }
    refuseExposure();
    return std::move(course_);
  }

 private:
  // What students get or change, and what they must not: no file may be on both sides.
  // Lessons may share a student's other file, but not an exercise.
  enum class Side { Exercise, OtherFile, Public, Secret };
  struct Use {
    Side side;
    Value value;
  };

  Lesson readLesson(const Mapping& entry, Lesson lesson) {
    lesson.name = readName(entry);
    lesson.title = entry.text("title");
    if (const auto part = entry.get("part")) lesson.part = part->text();
    if (const auto kind = entry.get("kind")) lesson.kind = static_cast<Kind>(kind->choice(kKinds));
    if (const auto b = entry.get("build")) lesson.build = static_cast<Build>(b->choice(kBuilds));
    lesson.needsGpu = entry.flag("needs_gpu");
    if (!lesson.name.empty()) readFiles(entry, lesson);
    readInherited(entry, lesson);
    for (const Value& item : entry.list("files")) readOtherFile(item, lesson);
    readTeaching(entry, lesson);
    return lesson;
  }

  // Empty if the name is unusable.
  std::string readName(const Mapping& entry) {
    const std::optional<Value> value = entry.require("name");
    std::string name = value ? value->text() : "";
    if (!value || name.empty()) return {};
    if (const std::string objection = objectionToName(name); !objection.empty()) {
      value->complain(objection);
      return {};
    }
    for (const Lesson& other : course_.lessons) {
      if (lowerCase(other.name) != lowerCase(name)) continue;
      value->complain(fmt::format("there is already a lesson named `{}`", other.name),
                      "Rename one of them, or remove it.");
      return {};
    }
    return name;
  }

  void readFiles(const Mapping& entry, Lesson& lesson) {
    const fs::path texts = fs::path("lessons") / lesson.name;
    const fs::path answers = fs::path("solutions") / lesson.name;
    const auto file = [&](const std::string& key, const fs::path& usual, Side side) {
      const std::optional<Value> value = entry.get(key);
      return value ? locate(*value, value->text(), side) : locate(entry.value(), usual, side);
    };
    const auto fileIfAny = [&](const std::string& key, const fs::path& usual, Side side) {
      // A handout names all its files, and may still hold some that an update has dropped.
      const bool found = !course_.isHandout && fs::exists(course_.root / usual);
      return entry.get(key) || found ? file(key, usual, side) : "";
    };
    lesson.text = file("text", texts / "lesson.md", Side::Public);
    lesson.exercise = file("exercise", "exercises/" + lesson.name + ".cu", Side::Exercise);
    lesson.cases = file("cases", answers / "cases.cpp", Side::Public);
    lesson.harness = fileIfAny("harness", answers / "harness.cpp", Side::Public);
    lesson.privateCases = fileIfAny("private_cases", answers / "private_cases.cpp", Side::Secret);
    if (course_.isHandout) {
      lesson.stub = locate(entry.value(), texts / "stub.cu", Side::Public);
    } else {
      lesson.solution = file("solution", answers / "solution.cu", Side::Secret);
    }
  }

  void readOtherFile(const Value& item, Lesson& lesson) {
    const std::string name = item.text();
    if (name.empty() || lesson.exercise.empty()) return;
    const auto isNamed = [&](const fs::path& file) { return file.filename() == name; };
    if (name.find_first_of("/\\") != std::string::npos || !isCodeName(name)) {
      item.complain(fmt::format("{} is not the name of a header or a source", name),
                    "Give only its name, such as kernels.cu: it lies beside the exercise.");
    } else if (isCompiledName(name) && lesson.kind == Kind::Kernel) {
      item.complain("a kernel lesson has one source",
                    "Make this file a header, or give the lesson `kind: host`.");
    } else if (std::ranges::any_of(lesson.files, isNamed) ||
               std::ranges::any_of(lesson.headers, isNamed)) {
      item.complain(fmt::format("a file named {} is listed already", name), "Remove one.");
    } else {
      const Lesson other = withFile(lesson, name);
      const auto inCourse = [&](const fs::path& file, Side side) {
        if (!file.empty()) locate(item, file.lexically_relative(course_.root), side);
      };
      inCourse(other.exercise, Side::OtherFile);
      inCourse(other.solution, Side::Secret);
      inCourse(other.stub, Side::Public);
      lesson.files.push_back(name);
    }
  }

  // The keys that the course and a lesson both have. Lists add up, and the rest are replaced.
  void readInherited(const Mapping& entry, Lesson& lesson) {
    for (const Value& item : entry.list("flags")) {
      const std::string flag = lesson.flags.emplace_back(item.text());
      if (flag.find(" -") != std::string::npos) {
        item.complain("each flag is an item of its own", "Write them as [-DA=1, -DB=2].");
      } else if (flag.starts_with("-arch") || flag.starts_with("--gpu-architecture")) {
        item.complain("the architecture is not set by a flag", "Write `arch: 80`.");
      }
    }
    for (const Value& item : entry.list("forbidden")) {
      lesson.forbidden.push_back(kLibraries.at(item.choice(kLibraries)));
    }
    if (const auto arch = entry.get("arch")) lesson.arch = readArchitecture(*arch);
    if (const auto limits = entry.get("limits")) readLimits(*limits, lesson.limits);
    for (const Value& item : entry.list("headers")) {
      addOnce(lesson.headers, locate(item, item.text(), Side::Public), item);
    }
    for (const Value& item : entry.list("case_files")) {
      addOnce(lesson.caseFiles, locate(item, item.text(), Side::Public), item);
    }
  }

  static Architecture readArchitecture(const Value& value) {
    const Architecture specific{kTarget.architecture, true};
    if (value.isScalar() && lowerCase(value.text()) == specific.name()) return specific;
    return {static_cast<int>(value.number(kOldestArchitecture, 999))};
  }

  static void readLimits(const Value& value, Limits& limits) {
    const Mapping entry(value, "`limits`", kLimitKeys);
    for (std::size_t i = 0; i < kLimitKeys.size(); ++i) {
      const std::optional<Value> limit = entry.get(kLimitKeys[i]);
      if (limit) limits.*kLimitMembers.at(i) = limit->number(1, i == 0 ? UINT64_MAX : 1000000);
    }
  }

  static void addOnce(std::vector<fs::path>& files, const fs::path& file, const Value& value) {
    if (file.empty()) return;
    for (const fs::path& other : files) {
      if (other.filename() != file.filename()) continue;
      value.complain(fmt::format("a file named {} is listed already", file.filename().string()),
                     "Remove one, or rename it: these files are found by their names.");
    }
    files.push_back(file);
  }

  // Empty, after a complaint, if the path is unusable. An exercise is the student's: it may be
  // absent, or a link to a folder that is kept elsewhere.
  fs::path locate(const Value& value, const fs::path& relative, Side side) {
    if (relative.empty()) return {};
    fs::path file = (course_.root / relative).lexically_normal();
    std::error_code absent;
    const fs::path real = fs::weakly_canonical(file, absent);
    const bool isStudents = side == Side::Exercise || side == Side::OtherFile;
    const bool linksOut = !isStudents && !absent && !isWithin(real, course_.root);
    if (relative.string().find('\\') != std::string::npos) {
      value.complain(fmt::format("{} has a backslash", relative.string()), "Use / in paths.");
    } else if (relative.is_absolute() || !isWithin(file, course_.root) || linksOut) {
      value.complain(fmt::format("{} leaves the course", relative.string()),
                     "Copy the file into the course, and give its path from course.yaml's folder.");
    } else if (side == Side::Exercise && file.extension() != ".cu") {
      value.complain("an exercise is a .cu file");
    } else if (!isStudents && !fs::is_regular_file(file, absent)) {
      value.complain(fmt::format("there is no file {}", relative.string()), missingFileFix(file));
    } else {
      uses_[real.empty() ? file : real].push_back({side, value});
      return file;
    }
    return {};
  }

  void refuseExposure() const {
    for (const auto& [file, uses] : uses_) {
      for (const Use& use : std::span(uses).subspan(1)) {
        const std::string name = course_.relative(file);
        if (use.side == Side::Exercise || uses.front().side == Side::Exercise) {
          use.value.complain(fmt::format("{} is an exercise, and is named twice", name),
                             "Give each lesson an exercise file of its own.");
        } else if (use.side != uses.front().side &&
                   (use.side == Side::OtherFile || uses.front().side == Side::OtherFile)) {
          use.value.complain(fmt::format("{} is both the student's and the course's", name),
                             "Keep the course's files apart from the exercises.");
        } else if (use.side != uses.front().side) {
          use.value.complain(fmt::format("{} is a solution or private, yet is handed out", name),
                             "Move what students may see to another file.");
        }
      }
    }
  }

  Course course_;
  std::map<fs::path, std::vector<Use>> uses_;
};

// Comes first, since a newer format's keys would otherwise be reported as mistakes.
void checkFormat(Manifest& manifest) {
  const YAML::Node& top = manifest.top();
  if (!top.IsMap() || !top["format"] || top["format"].Scalar() == std::to_string(kFormat)) return;
  manifest.complain(top["format"].Mark(),
                    fmt::format("the format is `{}`, and this grader reads format {}",
                                top["format"].Scalar(), kFormat),
                    "If the course is newer than the grader, update the grader.");
  manifest.finish();
}

}  // namespace

Course parseCourse(const fs::path& root, std::string text) {
  const fs::path folder = fs::canonical(root);
  std::error_code ignored;
  Manifest manifest(fs::proximate(folder, ignored) == "." ? kManifest : folder / kManifest,
                    std::move(text));
  checkFormat(manifest);
  Course course =
      Loader(folder).read(Value(manifest, manifest.top(), manifest.top().Mark(), "the course"));
  manifest.finish();
  return course;
}

Course loadCourse(const fs::path& root) { return parseCourse(root, readFile(root / kManifest)); }

}  // namespace gridstride::course
