#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "finding/coordinates.h"

namespace gridstride {

enum class Code {
  OutOfBounds,
  MisalignedAccess,
  HostPointerOnDevice,
  DevicePointerOnHost,
  UseAfterFree,
  BadFree,
  Leak,
  UninitializedRead,
  BadCopy,
  InvalidLaunch,
  DataRace,
  DivergentBarrier,
  MissingSync,
  WrongResult,
  Requirement,
  CompileError,
  MissingFunction,
  Timeout,
  Crash,
};

// The code as reports spell it, such as "out-of-bounds", and the reverse.
std::string_view toString(Code code);
std::optional<Code> parseCode(std::string_view name);

// A line of the student's own source. Line 0 means that it is not known.
struct SourceLine {
  std::string file;
  int line = 0;

  explicit operator bool() const { return line > 0; }
  bool operator==(const SourceLine&) const = default;
};

// Another line that takes part in a finding: the other access of a race, the launch, the free.
struct RelatedLine {
  SourceLine where;
  std::string role;  // "the other access"
  std::optional<ThreadId> thread;

  bool operator==(const RelatedLine&) const = default;
};

// One mistake, as data. Its texts may hold the student's words, so every renderer escapes them.
struct Finding {
  Code code = Code::Crash;
  std::string message;  // one clause: "a[1000] is read, but a has 1000 floats"
  SourceLine where;
  std::optional<ThreadId> thread;
  std::vector<std::string> details;  // whole sentences, one for each line of the report
  std::string advice;                // what to think about; never the answer
  std::vector<RelatedLine> related;
  std::vector<std::string> seenIn;  // the cases that showed it

  bool operator==(const Finding&) const = default;
};

// The findings of one run, first cause first.
class Findings {
 public:
  // Drops a finding whose code has been reported on that line already.
  void add(Finding finding);

  const std::vector<Finding>& all() const { return findings_; }
  bool empty() const { return findings_.empty(); }

 private:
  std::vector<Finding> findings_;
};

}  // namespace gridstride
