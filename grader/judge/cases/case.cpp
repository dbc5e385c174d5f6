#include "judge/cases/case.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "base/causes.h"
#include "base/error.h"
#include "base/hash.h"
#include "judge/cases/buffer_state.h"
#include "judge/report/launch_of.h"

namespace gridstride::cases {
namespace {

constexpr std::size_t kShownBytes = 2000;
constexpr std::ptrdiff_t kShownLines = 20;

// GoogleTest runs one case at a time, and gives its body no way to be handed one.
Case* running = nullptr;

// A lesson's advice for these codes is about its kernel and its copies.
bool isAboutAHostArray(const Finding& finding) {
  return finding.advice.is("host.advice.unfilled") || finding.message.is("fault.bad-index") ||
         (finding.code == Code::OutOfBounds && finding.message.is("fault.outside"));
}

std::uint64_t seedOf(std::uint64_t seed, const std::string& name) {
  return seedFrom(fmt::format("{} {}", seed, name));
}

}  // namespace

Case::Case(Workbench& bench, const std::string& name)
    : bench(bench), random(seedOf(bench.job().seed, name)) {
  report.result.name = report.output.caseName = name;
  report.result.backend = bench.job().backend;
  if (bench.job().trace && !bench.onGpu()) recorder = std::make_unique<trace::Recorder>();
  running = this;
}

Case::~Case() { running = nullptr; }

Case& Case::current() {
  if (running == nullptr) throw Error("the case API may be used only inside a TEST");
  return *running;
}

const exchange::Program& Case::program(bool optimised) const {
  return contender_ != nullptr ? *contender_ : bench.studentsProgram(optimised);
}

Launcher& Case::launcher() {
  if (!launcher_) launcher_ = bench.onGpu() ? makeGpuLauncher(*this) : makeSimLauncher(*this);
  return *launcher_;
}

bool Case::drewRandomNumbers() const {
  return random != std::mt19937_64(seedOf(bench.job().seed, report.result.name));
}

void Case::beginTrying(const std::string& function, const std::vector<Argument>& arguments) {
  const std::vector<Argument::Pointer> pointers = pointersOf(arguments);
  const auto handedOn = std::ranges::find_if(
      pointers, [](const Argument::Pointer& each) { return !each.buffer->function.empty(); });
  countAs(function, handedOn == pointers.end() ? function : handedOn->buffer->function, arguments);
}

void Case::countAs(const std::string& function, std::string other,
                   const std::vector<Argument>& arguments) {
  countsAs_[function] = trying_ = std::move(other);
  for (const Argument::Pointer& pointer : pointersOf(arguments)) {
    if (!pointer.constant) pointer.buffer->function = trying_;
  }
}

std::string Case::countsAs(const std::string& function) const {
  const auto found = countsAs_.find(function);
  return found == countsAs_.end() ? function : found->second;
}

void Case::add(Finding finding) {
  if (finding.code == Code::Caution) return report.cautions.push_back(std::move(finding));
  if (finding.facts.function.empty()) finding.facts.function = trying_;
  const auto& sentences = judgement.circumstances;
  finding.details.insert(finding.details.end(), sentences.begin(), sentences.end());
  std::erase(finding.details, Message());
  if (finding.code == Code::Timeout && !bench.firstTimeout && !bench.inTrial)
    bench.firstTimeout = finding;
  findings_.push_back(std::move(finding));
}

void Case::print(std::string_view text) {
  report::Output& output = report.output;
  if (output.truncated) return;
  auto lines = std::ranges::count(output.text, '\n');
  for (const char character : text) {
    output.truncated = lines >= kShownLines || output.text.size() >= kShownBytes;
    if (output.truncated) return;
    output.text += character;
    if (character == '\n') ++lines;
  }
}

void Case::noteTimeout(bool wallClock) {
  bench.noteTimeout();
  report.wallClock = report.wallClock || wallClock;
}

void Case::noteLaunch(const cuda::LaunchRecord& launch, const SourceLine& where, bool ownShape) {
  if (bench.job().profile && launch.ran)
    report.launches.push_back(report::launchOf(launch, where, ownShape));
}

std::vector<Finding> Case::untolerated() const {
  std::vector<Finding> findings = findings_;
  std::erase_if(findings, [&](const Finding& f) { return judgement.tolerated.contains(f.code); });
  return findings;
}

bool Case::hasFindings() const {
  return std::ranges::any_of(untolerated(), [](const Finding& f) { return f.code != Code::Leak; });
}

bool Case::hidesBars() const {
  const Finding missed{.code = Code::Requirement,
                       .facts = {.function = trying_, .secondary = true}};
  std::vector<Finding> findings = untolerated();
  findings.push_back(missed);
  return std::ranges::count(firstCauses(std::move(findings), Scope::Case), missed) == 0;
}

void Case::end() {
  ended_ = true;
  throw CaseEnded{};
}

void Case::endWith(Finding finding) {
  add(std::move(finding));
  end();
}

void Case::skip(Message reason) {
  report.result.skipReason = std::move(reason);
  end();
}

void Case::skipOnGpu(MessageId reason) {
  if (bench.onGpu()) skip(msg(reason));
}

std::vector<Finding> Case::runContender(const exchange::Program& program,
                                        const std::function<void()>& body) {
  std::vector<Finding> before = std::exchange(findings_, {});
  contender_ = &program;
  launcher_.reset();
  try {
    body();
  } catch (const CaseEnded&) {
    if (findings_.empty()) throw;
    ended_ = false;
  }
  contender_ = nullptr;
  launcher_.reset();
  return std::exchange(findings_, std::move(before));
}

bool Case::runTrial(std::function<void(cuda::SessionOptions&)> interference,
                    const std::function<void()>& body) {
  const std::vector<Finding> findings = findings_;
  const exchange::CaseReport soFar = report;
  std::unique_ptr<trace::Recorder> pictures = std::move(recorder);
  interfere = std::move(interference);
  bench.inTrial = true;
  bool finished = true;
  try {
    body();
  } catch (const CaseEnded&) {
    finished = false;
  } catch (const std::exception&) {
    finished = false;  // as when the case reads a number from what is now nonsense
  }
  bench.inTrial = ended_ = false;
  interfere = nullptr;
  recorder = std::move(pictures);
  report = soFar;
  findings_ = findings;
  return finished;
}

std::vector<Finding> Case::judged() const {
  std::vector<Finding> findings = untolerated();
  // A fault that ended the case left its checks undone, so tolerating it cannot pass the case.
  const bool cutShort = ended_ && report.result.skipReason.empty() && judgement.expected.empty();
  if (cutShort && findings.empty()) findings = findings_;
  for (const Code code : judgement.expected) {
    const std::vector<Finding>& made = code == Code::Caution ? report.cautions : findings_;
    if (report.result.skipReason.empty() && std::ranges::count(made, code, &Finding::code) == 0) {
      findings.push_back(
          {Code::Requirement, msg("case.lacks-finding", {{"code", toString(code)}})});
    }
  }
  for (Finding& finding : findings) {
    const bool open =
        finding.code == Code::WrongResult || (finding.advice.empty() && finding.code != Code::Leak);
    if (judgement.adviceFor.contains(finding.code) && !isAboutAHostArray(finding)) {
      finding.advice = judgement.adviceFor.at(finding.code);
    } else if (open && !judgement.advice.empty()) {
      finding.advice = judgement.advice;
    }
  }
  return findings;
}

exchange::CaseReport Case::finish() {
  const std::vector<Finding> findings = judged();
  std::vector<Finding> all = findings.empty() ? findings : bench.evidence();
  all.insert(all.end(), findings.begin(), findings.end());
  report.findings = firstCauses(std::move(all), Scope::Case);
  if (judgement.tolerated.contains(Code::Caution)) report.cautions.clear();

  // Points can hang on a code, also where its finding is hidden.
  report::CaseResult& result = report.result;
  const auto noteCode = [&](Code code) {
    if (std::ranges::count(result.codes, code) == 0) result.codes.push_back(code);
  };
  for (const Finding& finding : report.findings) noteCode(finding.code);
  for (const Finding& finding : findings) {
    if (finding.code != Code::Requirement) bench.faulty.insert(finding.facts.function);
    if (std::ranges::count(report.findings, finding) != 0) continue;
    noteCode(finding.facts.buffer.empty() ? finding.code : Code::WrongResult);
  }
  if (!findings.empty()) result.skipReason = {};
  result.status = !findings.empty()           ? report::Status::Failed
                  : result.skipReason.empty() ? report::Status::Passed
                                              : report::Status::Skipped;
  if (recorder) report.trace = recorder->toJson(report.findings);
  return std::move(report);
}

}  // namespace gridstride::cases
