#pragma once

#include <span>
#include <string>
#include <vector>

#include "judge/course/course.h"

namespace gridstride::course {

struct CaseOutcome {
  std::string name;  // "Suite.Name"
  bool failed = false;
  bool skipped = false;
  std::vector<Code> codes;  // of all its findings, folded ones too
};

struct Award {
  bool earned = false;
  Message reason;  // why not: "2 of 5 cases failed", 'needs "sums" first'
};

// Whether the case failed for a reason that no group has taken on itself.
bool failsItsGroups(const Lesson& lesson, const CaseOutcome& outcome);

// One award for each of lesson.points.
//
// A group's cases are those that its patterns match. A group with neither patterns nor findings
// takes the cases that no pattern matches. A group is earned when none of its cases failed, no case
// at all has one of its `findings`, and the groups that it needs are earned. A case that failed
// only by codes that some group lists under `findings` counts as passed for the other groups.
// One that slides with speed takes no case that it does not name; grading/speed.h scales it.
// A group whose cases were all skipped is not earned, and with no outcomes nothing is.
//
// Throws Error if a case is in no group, or a group's patterns match no case.
std::vector<Award> award(const Lesson& lesson, std::span<const CaseOutcome> outcomes);

}  // namespace gridstride::course
