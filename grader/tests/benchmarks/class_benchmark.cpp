// `grader class` on generated classes, beside the plain way on the same cores.
// Usage: class_benchmark [SIZE...], by default 100 and 1000. Lesson 2 is timed at the first size.
// It exits with 1 if a target is missed.

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <future>
#include <regex>

#include "base/cores.h"
#include "base/error.h"
#include "base/text.h"
#include "judge/course/stub.h"
#include "tests/benchmarks/plain_way.h"
#include "tests/helpers/run_grader.h"
#include "tests/helpers/source_tree.h"

namespace gridstride::benchmarks {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double kMostTimeGrowth = 1.2;  // for each file, from the first size to any other
constexpr double kMostMemoryGrowth = 1.5;
constexpr int kPlainRounds = 3;

double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

std::vector<std::string> answers(const course::Lesson& lesson, const char* kind) {
  std::vector<std::string> texts;
  for (const fs::path& file : fs::directory_iterator(lesson.solution.parent_path() / kind)) {
    std::string text = readFile(file);
    if (!text.starts_with("// expect: timeout")) texts.push_back(std::move(text));
  }
  std::ranges::sort(texts);
  return texts;
}

// Of every 20 students 14 are right, 5 are wrong and 1 has a kernel that never ends.
class Generator {
 public:
  explicit Generator(const course::Lesson& lesson)
      : right_(answers(lesson, "right")),
        wrong_(answers(lesson, "wrong")),
        endless_(course::solutionText(lesson)) {
    right_.push_back(endless_);
    endless_.replace(endless_.find("if (", endless_.find('{', endless_.find("__global__"))), 2,
                     "while");
  }

  static bool isRight(std::size_t student) { return student % 20 >= 6; }

  // Each has names of their own, and a kernel of their own, so no two compile to the same code.
  std::string submission(std::size_t student) {
    const std::string& text = student % 20 == 0  ? endless_
                              : isRight(student) ? right_[rights_++ % right_.size()]
                                                 : wrong_[wrongs_++ % wrong_.size()];
    return std::regex_replace(text, std::regex("\\bi\\b"), fmt::format("index{}", student)) +
           fmt::format("\n__global__ void practice{0}(float* x) {{ x[0] *= {0}; }}\n", student);
  }

 private:
  std::vector<std::string> right_, wrong_;
  std::string endless_;
  std::size_t rights_ = 0, wrongs_ = 0;
};

// Of the grader's own process. Its children each serve one file, whatever the size of the class.
double watchPeakMib(sandbox::Process& grader) {
  double peak = 0;
  for (pollfd ended{grader.endedDescriptor(), POLLIN}; ::poll(&ended, 1, 20) == 0;) {
    try {
      const std::string status = readFile(fmt::format("/proc/{}/status", grader.pid()));
      const std::size_t at = status.find("VmHWM:");
      if (at != std::string::npos) peak = std::stod(status.substr(at + 6)) / 1024;
    } catch (const Error&) {
      break;  // it has just ended
    }
  }
  return peak;
}

// A fast run with wrong marks is no result.
void checkGrades(const std::string& csv, const course::Lesson& lesson, std::size_t size) {
  const std::vector<std::string_view> rows = splitLines(csv);
  if (rows.size() != size + 1) throw Error("grades.csv has the wrong number of rows");
  for (std::size_t student = 0; student < size; ++student) {
    const std::string_view row = rows[student + 1];
    if (row.ends_with(fmt::format(",{}", lesson.maxScore())) != Generator::isRight(student)) {
      throw Error(fmt::format("an unexpected mark: {}", row));
    }
  }
}

struct Measured {
  double secondsEach = 0, peakMib = 0;
};

Measured gradeClass(const course::Course& course, const course::Lesson& lesson, std::size_t size) {
  const TempDir folder;
  Generator generator(lesson);
  for (std::size_t student = 0; student < size; ++student) {
    writeFile(folder / fmt::format("class/student{:06}/{}.cu", student, lesson.name),
              generator.submission(student));
  }
  const auto start = Clock::now();
  sandbox::Process grader(
      test::graderCommand(course.root, {"class", folder / "class", "--out", folder / "out",
                                        "--lesson", lesson.name, "--backend", "sim"}));
  const double peakMib = watchPeakMib(grader);
  const sandbox::Outcome outcome = grader.wait();
  const double seconds = secondsSince(start);
  if (!outcome.succeeded()) throw Error(outcome.out + outcome.err);
  checkGrades(readFile(folder / "out/grades.csv"), lesson, size);
  return {seconds / size, peakMib};
}

// With every core compiling.
double plainSecondsEach(const course::Lesson& lesson) {
  const auto start = Clock::now();
  std::vector<std::future<void>> cores(usableCores());
  for (std::future<void>& core : cores) {
    core = std::async(std::launch::async, [&] {
      for (int round = 0; round < kPlainRounds; ++round) plainWaySeconds(lesson.solution);
    });
  }
  for (std::future<void>& core : cores) core.get();
  return secondsSince(start) / (cores.size() * kPlainRounds);
}

bool measure(const course::Course& course, const course::Lesson& lesson,
             std::span<const std::size_t> sizes, double leastSpeedup) {
  secondsOf(test::graderCommand(course.root, {"all", "--prepare", "--lesson", lesson.name}));
  const double plain = plainSecondsEach(lesson);
  fmt::print("{}, on {}: the plain way does {:.1f} files a minute\n", lesson.name,
             counted(usableCores(), "core"), 60 / plain);
  bool met = true;
  Measured first;
  for (const std::size_t size : sizes) {
    const Measured run = gradeClass(course, lesson, size);
    if (first.secondsEach == 0) first = run;
    const bool good = plain / run.secondsEach >= leastSpeedup &&
                      run.secondsEach <= kMostTimeGrowth * first.secondsEach &&
                      run.peakMib <= kMostMemoryGrowth * first.peakMib;
    fmt::print(
        "  {:5} students: {:6.1f} s, {:.1f} files a minute, {:.1f} times the plain way, {:.1f} "
        "MiB\n",
        size, run.secondsEach * size, 60 / run.secondsEach, plain / run.secondsEach, run.peakMib);
    std::fflush(stdout);
    met = met && good;
  }
  fmt::print(
      "  {}: at least {} times the plain way, with time for each file within {} times and "
      "memory within {} times the first size's\n",
      met ? "Met" : "MISSED", leastSpeedup, kMostTimeGrowth, kMostMemoryGrowth);
  return met;
}

bool run(std::vector<std::size_t> sizes) {
  if (sizes.empty()) sizes = {100, 1000};
  const course::Course course = course::loadCourse(test::sourcePath());
  const bool met = measure(course, course.lesson("lesson1"), sizes, 6);
  return measure(course, course.lesson("lesson2"), {sizes.data(), 1}, 4) && met;
}

}  // namespace
}  // namespace gridstride::benchmarks

int main(int argc, char** argv) try {
  std::vector<std::size_t> sizes;
  for (char* word : std::span(argv + 1, argc - 1)) {
    sizes.push_back(std::strtoul(word, nullptr, 10));
    if (sizes.back() == 0) throw gridstride::Error("usage: class_benchmark [SIZE...]");
  }
  return gridstride::benchmarks::run(sizes) ? 0 : 1;
} catch (const gridstride::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
