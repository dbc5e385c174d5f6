// Edit-to-feedback time: `grader LESSON FILE --backend sim` on each lesson's solution, beside the
// plain way. Usage: feedback_benchmark [LESSON...]. It exits with 1 if a target is missed.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/layout.h"
#include "judge/course/course.h"
#include "tests/benchmarks/plain_way.h"
#include "tests/helpers/source_tree.h"

namespace gridstride::benchmarks {
namespace {

constexpr int kRepeats = 5;
constexpr std::string_view kYardstick = "lesson2";
constexpr double kMostYardsticks = 3;
const std::map<std::string, double> kMostOfPlainWay = {{"lesson1", 0.15}, {"lesson2", 0.25}};

template <class Measure>
double median(Measure measure) {
  measure();  // fills the cache of cases, and the system's of files
  std::vector<double> times(kRepeats);
  std::ranges::generate(times, measure);
  std::ranges::sort(times);
  return times[kRepeats / 2];
}

double feedbackSeconds(const course::Course& course, const course::Lesson& lesson) {
  const TempDir folder;
  int edit = 0;
  return median([&] {
    writeFile(folder / "edited.cu",
              fmt::format("{}// edit {}\n", readFile(lesson.solution), ++edit));
    return secondsOf(
        {.argv = {graderProgram(), lesson.name, folder / "edited.cu", "--backend", "sim"},
         .directory = course.root});
  });
}

bool show(std::string_view what, double ratio, double most) {
  fmt::print("  {:.2f} of {} (at most {}{})", ratio, what, most, ratio <= most ? "" : ": MISSED");
  return ratio <= most;
}

bool run(std::vector<std::string> names) {
  const course::Course course = course::loadCourse(test::sourcePath());
  if (names.empty()) {
    for (const course::Lesson& lesson : course.lessons) names.push_back(lesson.name);
  }
  const double yardstick = feedbackSeconds(course, course.lesson(kYardstick));
  bool met = true;
  for (const std::string& name : names) {
    const course::Lesson& lesson = course.lesson(name);
    const double seconds = lesson.name == kYardstick ? yardstick : feedbackSeconds(course, lesson);
    fmt::print("{:<9} {:5.2f} s", lesson.name, seconds);
    met = show("lesson2's time", seconds / yardstick, kMostYardsticks) && met;
    if (const auto target = kMostOfPlainWay.find(lesson.name); target != kMostOfPlainWay.end()) {
      const double plain = median([&] { return plainWaySeconds(lesson.solution); });
      met = show(fmt::format("the plain way's {:.2f} s", plain), seconds / plain, target->second) &&
            met;
    }
    fmt::print("\n");
    std::fflush(stdout);
  }
  return met;
}

}  // namespace
}  // namespace gridstride::benchmarks

int main(int argc, char** argv) try {
  return gridstride::benchmarks::run({argv + 1, argv + argc}) ? 0 : 1;
} catch (const gridstride::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
