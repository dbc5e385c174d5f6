#include "judge/grading/speed.h"

#include <gmock/gmock.h>

#include <utility>
#include <vector>

#include "base/error.h"
#include "judge/grading/score.h"

namespace gridstride::grading {
namespace {

using exchange::CaseReport;

course::Lesson speedLesson() {
  return {.name = "fast",
          .referenceMs = 1,
          .points = {{.name = "right", .points = 6},
                     {.name = "speed", .points = 4, .speed = course::SpeedScale{0.25, 0.75}}}};
}

CaseReport timedCase(double ms) {
  return {.result = {.name = "A.Timed", .status = report::Status::Passed}, .timedMs = ms};
}

report::Result scoredForSpeed(const std::vector<CaseReport>& cases,
                              const course::Lesson& lesson = speedLesson(),
                              Backend backend = Backend::Simulator) {
  report::Result result{.backend = backend};
  for (const CaseReport& report : cases) result.cases.push_back(report.result);
  score(lesson, result);
  scoreSpeed(lesson, cases, result);
  return result;
}

TEST(SpeedPoints, SlideBetweenTheTwoSharesAndAPassNeedsNone) {
  for (const auto& [ms, points] :
       {std::pair{0.1, "10"}, {1.33, "10"}, {2.0, "8"}, {3.0, "6.67"}, {4.0, "6"}, {900.0, "6"}}) {
    const report::Result result = scoredForSpeed({timedCase(ms)});
    EXPECT_EQ(result.score.text(), points) << ms;
    EXPECT_EQ(result.maxScore, 10);
    EXPECT_TRUE(result.passed);
  }
}

TEST(SpeedPoints, GoByTheSumOfTheTimedCases) {
  const report::Result result = scoredForSpeed({timedCase(0.5), timedCase(1.5)});
  EXPECT_EQ(result.speed, (report::Speed{2, 1}));
  EXPECT_EQ(result.groups.at(1).reason.text(),
            "50% of the reference's speed; the points begin at 25% and are all yours at 75%");
}

TEST(SpeedPoints, AreNotForAWrongAnswerButAreForOneThatOnlyLostOtherPoints) {
  const CaseReport leaky{
      .result = {.name = "A.Other", .status = report::Status::Failed, .codes = {Code::Leak}}};
  const report::Result wrong = scoredForSpeed({timedCase(1), leaky});
  EXPECT_EQ(wrong.score, 0);
  EXPECT_FALSE(wrong.speed);

  course::Lesson lesson = speedLesson();
  lesson.points.push_back({.name = "no leaks", .points = 1, .findings = {Code::Leak}});
  EXPECT_EQ(scoredForSpeed({timedCase(1), leaky}, lesson).score, 10);
  EXPECT_EQ(scoredForSpeed({}).score, 0);
}

TEST(SpeedPoints, AreLeftOutOnAGpu) {
  const CaseReport untimed{.result = {.name = "A.Other", .status = report::Status::Passed}};
  const report::Result result = scoredForSpeed({untimed}, speedLesson(), Backend::Gpu);
  EXPECT_EQ(result.score, 6);
  EXPECT_EQ(result.maxScore, 6);
}

TEST(SpeedPoints, ALessonWithoutThemStillShowsBothTimes) {
  course::Lesson lesson = speedLesson();
  lesson.points.pop_back();
  const report::Result result = scoredForSpeed({timedCase(3)}, lesson);
  EXPECT_EQ(result.score, 6);
  ASSERT_EQ(result.figures.size(), 2);
  EXPECT_EQ(result.figures[0].value, 3);
  EXPECT_EQ(result.figures[1].value, 1);
}

TEST(SpeedPoints, CasesThatDoNotGoWithTheReferenceAreTheCoursesFault) {
  CaseReport report = timedCase(1);
  course::Lesson lesson = speedLesson();
  lesson.referenceMs.reset();
  EXPECT_THROW(scoredForSpeed({report}, lesson), Error);
  report.result.isPrivate = true;
  EXPECT_THROW(scoredForSpeed({report}), Error);
  report.timedMs.reset();
  EXPECT_THROW(scoredForSpeed({report}), Error);
}

}  // namespace
}  // namespace gridstride::grading
