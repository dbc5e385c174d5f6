#include <fmt/core.h>

#include <cstdint>
#include <optional>

#include "apps/ci/export.h"
#include "apps/cli/arguments.h"
#include "apps/cli/console.h"
#include "sandbox/process.h"

namespace gridstride::cli {

int exportCommand(Arguments& arguments) {
  std::string service;
  fs::path folder, micromamba;
  std::vector<std::string> lessons;
  std::optional<std::uint64_t> minutes;
  arguments.add("SERVICE", &service, "Who is to grade")
      .oneOf({"github", "gitlab", "gradescope"})
      .required();
  arguments.add("DIR", &folder, "The students' repository, or a folder for Gradescope's zip")
      .required();
  arguments.add("--lesson NAME", &lessons, "A lesson to grade; may be repeated. All by default");
  arguments.add("--micromamba FILE", &micromamba,
                "For Gradescope's zip to carry; the one on PATH by default");
  arguments.add("--minutes N", &minutes,
                "The assignment's timeout on Gradescope; 10, as there, by default");
  const course::Course course = arguments.parseWithCourse();
  if (service == "gradescope") {
    if (micromamba.empty()) micromamba = sandbox::findProgram("micromamba").value_or("");
    const std::uint64_t timeout = minutes.value_or(classroom::kGradescopeMinutes);
    sayWrapped(fmt::format(
        "Wrote {}. Upload it as the assignment's autograder, with a timeout of {} min or more. It "
        "holds the solutions and the private cases, so keep it from students.",
        classroom::exportGradescope(course, folder, lessons, micromamba, timeout).string(),
        timeout));
  } else {
    const auto which =
        service == "github" ? classroom::Service::GitHub : classroom::Service::GitLab;
    sayWrapped(fmt::format(
        "Wrote {} and {}. Commit both. They hold no private cases, and a student can edit them, so "
        "the scores are advisory: `grader class` gives marks that count.",
        classroom::exportWorkflow(course, which, folder, lessons).string(),
        (folder / ".grading").string()));
  }
  return kExitPassed;
}

}  // namespace gridstride::cli
