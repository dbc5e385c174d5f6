#pragma once

#include <string>

#include "judge/report/result.h"

// What `check` asks of each kind of answer. Each function returns the problem, or nothing.
namespace gridstride::authoring {

std::string judgeRightAnswer(const report::Result& result);
// It must also be as fast as `reference_ms` says, and earn all the points.
std::string judgeSolution(const report::Result& result);
std::string judgeStub(const report::Result& result);

// Its first line is "// expect: CODE", and "// <--" marks the lines that the finding may name.
// If it has a comment "// expect also: CODE, ...", those must name all its other findings: each on
// the finding's line, or on a line of its own for a finding that has none.
std::string judgeWrongAnswer(const report::Result& result);

// The same, but an answer with no such comment must have no other finding.
std::string judgeEveryFinding(const report::Result& result);

}  // namespace gridstride::authoring
