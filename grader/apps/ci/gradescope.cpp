#include "apps/ci/formats.h"

#include <nlohmann/json.hpp>

#include "judge/report/json.h"

namespace gridstride::classroom {

std::string gradescopeJson(const CourseReport& report) {
  std::string output;
  for (const Message& notice : report.notices) output += notice.text() + '\n';
  nlohmann::json tests = nlohmann::json::array();
  for (const LessonReport& lesson : report.lessons) {
    // The grader's own error may quote a private case. It is in the log, which only staff see.
    const std::string text = lesson.gradersFault && !lesson.outOfTime
                                 ? msg("class.gradescope.unfinished").text()
                                 : lesson.text();
    nlohmann::json test = {{"name", lesson.name + ": " + lesson.title},
                           {"number", std::to_string(tests.size() + 1)},
                           {"max_score", lesson.maxScore},
                           {"status", lesson.passed() ? "passed" : "failed"},
                           {"output", text},
                           {"output_format", "text"},
                           {"visibility", "visible"}};
    if (lesson.outOfTime) {
      output += msg("class.gradescope.out-of-time", {{"lesson", lesson.name}}).text() + '\n';
    } else if (!lesson.result && !lesson.missing) {
      const Message warning = msg("class.gradescope.not-final",
                                  {{"lesson", lesson.name}, {"gradersFault", lesson.gradersFault}});
      output += warning.text() + '\n';
    } else {
      test["score"] = lesson.result ? lesson.result->score : 0;
    }
    tests.push_back(std::move(test));
  }
  return report::dump({{"score", report.score()},
                       {"output", output},
                       {"output_format", "text"},
                       {"stdout_visibility", "hidden"},
                       {"tests", tests}});
}

}  // namespace gridstride::classroom
