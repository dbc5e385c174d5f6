#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/backend.h"
#include "base/finding.h"
#include "base/points.h"
#include "gridstride/counters.h"
#include "gridstride/exhibits.h"

// The result of grading one file or of running one program, as data. Any text in it may hold the
// student's bytes.
namespace gridstride::report {

inline constexpr int kFormat = 1;

using Figure = BasicFigure<Message>;
using Column = BasicColumn<Message>;
using Table = BasicTable<Message>;
using Series = BasicSeries<Message>;
using Span = BasicSpan<Message>;
using Chart = BasicChart<Message>;

enum class Status { Passed, Failed, Skipped };

// "passed", "failed" or "skipped".
std::string toString(Status status);

struct CaseResult {
  std::string name;  // "VecAdd.OddSize"
  Backend backend = Backend::Simulator;
  Status status = Status::Skipped;
  Message skipReason;
  bool isPrivate = false;
  std::vector<Code> codes;  // of its findings
  std::string trace;        // JSON for the page's pictures, if it was asked for

  bool operator==(const CaseResult&) const = default;
};

struct GroupResult {
  std::string name;
  Points score, maxScore;
  Message reason;  // why the points were not earned

  bool operator==(const GroupResult&) const = default;
};

// What the student's code printed.
struct Output {
  std::string caseName;
  std::string text;
  bool truncated = false;

  bool operator==(const Output&) const = default;
};

// One launch of a profile.
struct Launch {
  std::string kernel;
  SourceLine where;
  device::LaunchShape shape;
  device::Counters counters;
  std::vector<device::LineCounters> lines;
  double modelledMs = 0;

  // These are empty in a report of the first release.
  std::uint32_t registers = 0, spillBytes = 0;
  double occupancy = 0;        // theoretical, from 0 to 1
  std::string occupancyLimit;  // "registers"
  double waves = 0;
  double computeThroughput = 0, memoryThroughput = 0;  // from 0 to 1
  std::string boundBy;                                 // "dram"
  Message advice;                                      // the one change that would help most

  bool operator==(const Launch& other) const;  // in all that a report shows
};

// How fast a right answer is, in a lesson that has a reference time.
struct Speed {
  double modelledMs = 0, referenceMs = 0;

  double share() const { return referenceMs / modelledMs; }  // of the reference's speed
  bool operator==(const Speed&) const = default;
};

// What `grader run` has in place of a lesson and its cases.
struct ProgramRun {
  std::string device;             // the card, or the one that is modelled
  std::optional<int> exitStatus;  // none if it did not compile
  std::string output, errorOutput;

  bool operator==(const ProgramRun&) const = default;
};

struct Result {
  std::string lesson, title;
  std::string file;    // as the findings spell it
  std::string source;  // the text that was graded, which excerpts are taken from
  std::map<std::string, std::string>
      otherSources;  // by their names; not in the JSON of a `program`

  bool passed = false;
  Points score, maxScore;
  Backend backend = Backend::Simulator;  // the one that gave the score
  std::string card;                      // the GPU's name, if any case ran on one
  bool wallClockTimeout = false;         // so a busy machine may be the cause

  std::vector<CaseResult> cases;  // a case that ran on both backends is here twice
  std::vector<GroupResult> groups;
  std::vector<Finding> findings;  // first cause first
  std::vector<Finding> cautions;  // they cost nothing
  std::vector<Output> output;     // of one case at most
  std::vector<Message> notes;     // whole sentences: an old driver, a GPU that disagrees

  std::vector<Figure> figures;
  std::vector<Table> tables;
  std::vector<Chart> charts;
  std::optional<std::vector<Launch>> launches;  // if a profile was asked for
  std::optional<ProgramRun> program;
  std::optional<Speed> speed;

  // Enough to reproduce the mark.
  std::uint64_t seed = 0;
  std::string fileHash, lessonHash;
  std::string graderVersion, nvccVersion;

  // Empty for a file that is not to be shown.
  std::string_view textOf(const std::string& name) const {
    const auto other = otherSources.find(name);
    if (other != otherSources.end()) return other->second;
    return name == file ? std::string_view(source) : std::string_view();
  }
  bool operator==(const Result&) const = default;
};

// The JSON report. It has each message as text, and under `messages` as its id and arguments. Bytes
// that are not UTF-8 become U+FFFD.
std::string toJsonText(const Result& result);

// What --json prints when the grader could not grade.
std::string errorJsonText(std::string_view message);

// A message that has no id there, or that the catalogue can no longer word, is read as its plain
// text. Throws Error if the text is not a result of this format.
Result parseResult(std::string_view json);

}  // namespace gridstride::report
