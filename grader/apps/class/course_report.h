#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge/report/result.h"

namespace gridstride::classroom {

struct LessonReport {
  std::string name, title;
  Points maxScore;
  std::optional<report::Result> result;

  // Where there is no result:
  Message reason;  // a clause: "there is no lesson2.cu"
  bool missing = false;
  bool gradersFault = false;
  bool outOfTime = false;  // a limit of the grader's too, and one that the student may be told of

  bool passed() const { return result && result->passed; }
  // A pass may still lack points for speed.
  bool isComplete() const { return passed() && result->score == result->maxScore; }

  // As JSON spells it: "passed", "failed", "missing" or "ungraded".
  std::string status() const;

  // "4 of 10", or a dash where there is no result.
  Message points() const;

  // As on the terminal, without colour.
  std::string text() const;
};

// One student's work on several lessons.
struct CourseReport {
  std::string title;
  std::vector<LessonReport> lessons;
  std::vector<Message> notices;

  Points score() const;
  Points maxScore() const;
  Message points() const;  // "14 of 20 points"
  bool passed() const;
  bool complete() const;  // false if the grader failed at any lesson

  // A line for each lesson, the total and the notices.
  std::string overview() const;

  // One object. A lesson's entry is the JSON report of `grader LESSON`, with a status.
  std::string json() const;
};

std::vector<std::string> textsOf(const std::vector<Message>& messages);

// A finding with its source lines, as plain text.
std::string findingText(const report::Result& result, const Finding& finding);

}  // namespace gridstride::classroom
