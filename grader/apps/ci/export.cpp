#include "apps/ci/export.h"

#include <elf.h>
#include <fmt/core.h>

#include <cstring>
#include <set>

#include "apps/authoring/grader_sources.h"
#include "apps/authoring/handout.h"
#include "apps/authoring/receipt.h"
#include "apps/class/plan.h"
#include "apps/class/submissions/archive.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/templates.h"
#include "judge/course/emit.h"

namespace gridstride::classroom {
namespace {

using authoring::Files;
using authoring::graderSources;
using authoring::isScript;

constexpr std::string_view kSignature = "# Written by `grader export`";

// What grading needs, and no more: a hint that a handout withholds must not be here either.
Files publicCopy(const course::Course& course, const std::vector<std::string>& lessons) {
  course::Course published = authoring::publicCourse(course, {lessons});
  for (course::Lesson& lesson : published.lessons) {
    lesson.hints.clear();
    lesson.quiz.clear();
  }
  Files files = authoring::handoutFiles(course, published);
  authoring::proveWithoutPrivateCases(course, published);
  for (const course::Lesson& lesson : published.lessons) {
    for (const course::Lesson& file : course::eachFile(lesson))
      files.erase(course.relative(file.exercise));
  }
  return files;
}

Files wholeCopy(const course::Course& course) {
  Files files = {{course::kManifest, course::emitManifest(course)}};
  for (const course::Lesson& lesson : course.lessons) {
    std::set<fs::path> needed = authoring::allFiles(course, lesson);
    for (const course::Lesson& file : course::eachFile(lesson)) needed.insert(file.stub);
    for (const fs::path& file : needed) {
      if (!file.empty()) files[course.relative(file)] = readFile(file);
    }
  }
  return files;
}

std::string hashOf(const Files& files) {
  std::string all;
  for (const auto& [name, contents] : files) all += sha256(name.string()) + sha256(contents);
  return sha256(all).substr(0, 16);
}

[[noreturn]] void refuseToReplace(const fs::path& file) {
  throw Error(fmt::format("{} is there already, and no export wrote it. Move it away first.",
                          file.string()));
}

void requireOurs(const fs::path& replaced, const fs::path& witness) {
  if (fs::exists(replaced) && !(fs::exists(witness) && readFile(witness).starts_with(kSignature)))
    refuseToReplace(replaced);
}

bool isOurZip(const fs::path& file) try {
  submissions::ArchiveReader zip(file);
  while (const std::optional<submissions::ArchiveEntry> entry = zip.next()) {
    if (entry->path == "gridstride/bin/grader") return true;
  }
  return false;
} catch (const Error&) {
  return false;
}

// The zip holds the answers, and a handout's folder is about to be published.
void requireSafePlace(const course::Course& course, const fs::path& zip) {
  const std::optional<fs::path> around = course::findCourse(zip.parent_path());
  if (!course.isHandout && around && fs::exists(*around / authoring::Receipt::kFile)) {
    throw Error(
        fmt::format("{} is a handout, and the zip holds the solutions. Name another folder.",
                    around->string()));
  }
  if (fs::exists(zip) && !isOurZip(zip)) refuseToReplace(zip);
}

bool runsOnGradescope(const std::string& program) {
  Elf64_Ehdr header{};
  if (program.size() < sizeof header || !program.starts_with(ELFMAG)) return false;
  std::memcpy(&header, program.data(), sizeof header);
  return header.e_machine == EM_X86_64;
}

}  // namespace

fs::path exportWorkflow(const course::Course& course, Service service, const fs::path& folder,
                        std::vector<std::string> lessons) {
  if (lessons.empty() && fs::exists(folder / course::kManifest)) {
    for (const course::Lesson& lesson : course::loadCourse(folder).lessons)
      lessons.push_back(lesson.name);
  }
  const bool isGitHub = service == Service::GitHub;
  fs::path workflow = folder / (isGitHub ? ".github/workflows/grade.yml" : ".gitlab-ci.yml");
  const fs::path grading = folder / ".grading";
  requireOurs(workflow, workflow);
  requireOurs(grading, grading / ".gitignore");

  Files files = graderSources();
  const std::string graderHash = hashOf(files);
  const Files copy = publicCopy(course, lessons);
  for (const auto& [name, contents] : copy) files["course" / name] = contents;

  fs::remove_all(grading);
  writeFile(grading / ".gitignore",
            fmt::format("{}, which replaces this folder.\n/.gridstride/\n", kSignature));
  for (const auto& [name, contents] : files) {
    writeFile(grading / name, contents);
    authoring::allowToRun(grading / name, contents);
  }
  writeFile(workflow, fillTemplate(isGitHub ? "ci/github.yml" : "ci/gitlab.yml",
                                   {{"GRADER_HASH", graderHash}, {"COURSE_HASH", hashOf(copy)}}));
  return workflow;
}

fs::path exportGradescope(const course::Course& course, const fs::path& folder,
                          const std::vector<std::string>& lessons, const fs::path& micromamba,
                          std::uint64_t minutes) {
  if (minutes == 0 || minutes > kMostGradescopeMinutes) {
    throw Error(fmt::format("--minutes takes Gradescope's timeout, which is from 1 to {}",
                            kMostGradescopeMinutes));
  }
  const std::string client = micromamba.empty() ? "" : readFile(micromamba);
  if (!runsOnGradescope(client)) {
    throw Error(
        "Gradescope's image has no conda client to install nvcc with, so the zip must carry one. "
        "Put micromamba for x86-64 Linux on PATH, or name it with --micromamba FILE.");
  }
  course::Course selected = course;
  selected.lessons.clear();
  for (const auto* lesson : wantedLessons(course, lessons)) selected.lessons.push_back(*lesson);
  // Naming an assignment's only lesson lets a student's only file have any name.
  const std::string option =
      selected.lessons.size() == 1 ? " --lesson " + shellWord(selected.lessons[0].name) : "";

  fs::path file = folder / "autograder.zip";
  requireSafePlace(course, file);
  fs::create_directories(folder);
  submissions::ZipWriter zip(file);
  zip.add("setup.sh", fillTemplate("ci/setup.sh", {}), true);
  zip.add(
      "run_autograder",
      fillTemplate("ci/run_autograder", {{"LESSON", option}, {"MINUTES", std::to_string(minutes)}}),
      true);
  zip.add("tools/micromamba", client, true);
  for (const auto& [name, contents] : graderSources())
    zip.add("gridstride" / name, contents, isScript(contents));
  for (const auto& [name, contents] : wholeCopy(selected)) zip.add("course" / name, contents);
  zip.finish();
  return file;
}

}  // namespace gridstride::classroom
