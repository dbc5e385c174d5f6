#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "judge/report/result.h"
#include "toolchain/resources.h"
#include "toolchain/source.h"

// What grading and the cases process tell each other. Both are ours, and of one version, so
// messages and facts travel whole.
namespace gridstride::exchange {

inline constexpr std::string_view kCaseStarts = "running ";  // on the process's standard output

// One build of one answer.
struct Program {
  std::string ptx;     // empty if this build was not made
  std::string cubin;   // for a GPU
  std::string object;  // a path, in a host lesson
  toolchain::SourceMap sources;
  std::vector<Finding> evidence;  // the compiler's, which counts only against a failed case
  std::vector<Program> others;    // the device code of each further source in the object
};

struct Job {
  std::string library;     // the compiled cases
  bool onPassing = false;  // run the suite OnPassing, and not the others
  Backend backend = Backend::Simulator;
  std::string card;
  std::uint64_t seed = 0;
  std::string lastCase;       // run none after this one; empty to run them all
  bool untilFailure = false;  // run none after one that fails
  bool trace = false;
  bool profile = false;  // report each case's launches
  bool mustConfine = true;

  std::string fileName, source;  // the student's
  Program debug, optimised;
  std::vector<toolchain::Assembly> assemblies;  // empty until the cases have asked for them
  Program naive, reference;                     // for timing on a GPU
  std::string cudaLibrary;                      // these two are paths, for a host lesson's worker
  std::vector<std::string> runtimeFiles;
  std::vector<std::string> forbidden;  // libraries

  std::uint64_t instructions = 0;
  std::uint64_t seconds = 0, memoryBytes = 0, outputBytes = 0;  // 0 keeps the sandbox's default
};

struct CaseReport {
  report::CaseResult result;
  std::vector<Finding> findings;  // first cause first, without its consequences
  std::vector<Finding> cautions;
  report::Output output;
  bool wallClock = false;  // a wall clock cut it short
  std::string trace;       // apart from `result`, which is all that a private case keeps
  std::vector<Message> notes;
  std::vector<report::Figure> figures;
  std::vector<report::Table> tables;
  std::vector<report::Chart> charts;

  std::optional<double> timedMs;  // of all that the case counts towards speed
  Message untimed;                // why that earns nothing, if it does not
  std::vector<report::Launch> launches;
};

struct Reports {
  std::vector<CaseReport> cases;
  bool hasOnPassing = false;
  bool seeded = false;          // a case drew random numbers, so another seed gives other inputs
  std::string error;            // the course's or the grader's fault
  bool wantAssemblies = false;  // the cases stopped for want of them, and must be run again
};

std::string encode(const Job& job);
std::string encode(const Reports& reports);
Job decodeJob(std::string_view bytes);
Reports decodeReports(std::string_view bytes);

}  // namespace gridstride::exchange
