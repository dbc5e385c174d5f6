#include "judge/run/starts.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "judge/run/repeating.h"
#include "toolchain/object_strings.h"

namespace gridstride::run {
namespace {

using namespace std::chrono_literals;
using cuda::SessionOptions;

// About as long as the twin is still being compiled.
constexpr std::uint64_t kTrialInstructions = 1'000'000;
constexpr auto kTrialHostTime = 40ms, kTrialWallTime = 500ms;

SessionOptions inWorkspace(SessionOptions options, Workspace& workspace) {
  options.workingDir = workspace.path();
  options.onMissingFile = [&workspace](const std::string& name) { workspace.provide(name); };
  std::ranges::copy(workspace.readable(), std::back_inserter(options.readable));
  return options;
}

bool hasFound(const Start& start, Code code) {
  return std::ranges::count(start.session.findings(), code, &Finding::code) != 0;
}

// An optimised loop never sees a plain flag that another thread sets.
bool startsThreads(std::string_view object) {
  return std::ranges::any_of(toolchain::importsOf(object), [](const std::string& name) {
    return name == "pthread_create" || name == "thrd_create" || name.starts_with("_ZNSt6thread");
  });
}

class Starter {
 public:
  Starter(const Request& request, const BuiltProgram& built, const SessionOptions& options)
      : request_(request),
        built_(built),
        exact_(options),
        input_(request.inheritStdin && built.build.twin, readFile(built.build.object)) {
    for (const fs::path& part : built.build.parts) {
      std::ranges::move(toolchain::stringsIn(readFile(part)), std::back_inserter(strings_));
    }
  }

  std::unique_ptr<Start> run() const {
    if (!built_.build.twin || !input_.possible() || startsThreads(readFile(built_.build.object))) {
      return start(exact_);
    }
    if (auto ended = trial()) return ended;
    SessionOptions options = exact_;
    options.object = built_.compilation->twin(built_.build, {.runtime = built_.cudaLibrary});
    if (options.object.empty()) return start(exact_);
    options.onlyProves = true;
    auto proof = start(std::move(options));
    // A store that the twin did not check may have defined what a kernel then read.
    const bool doubted = proof->session.ending().kind == cuda::Ending::Kind::Crashed ||
                         hasFound(*proof, Code::UninitializedRead);
    return doubted ? again(std::move(proof)) : std::move(proof);
  }

 private:
  std::unique_ptr<Start> start(SessionOptions options) const {
    input_.giveTo(options);
    return std::make_unique<Start>(request_, strings_, std::move(options));
  }

  // Null if it did not end in time, and then nothing of it has been shown.
  std::unique_ptr<Start> trial() const {
    std::vector<std::pair<int, std::string>> held;
    const auto show = [&] {
      if (!exact_.onOutput) return;
      for (const auto& [stream, bytes] : held) exact_.onOutput(stream, bytes);
    };
    SessionOptions options = exact_;
    options.budget = kTrialInstructions;
    options.limits.cpuTime = kTrialHostTime;
    options.limits.wallTime = kTrialWallTime;
    options.onOutput = [&](int stream, std::string_view bytes) {
      held.emplace_back(stream, bytes);
    };
    options.beforeLaunch = nullptr;
    options.afterLaunch = nullptr;
    try {
      auto ended = start(std::move(options));
      const bool cut = ended->session.ending().kind == cuda::Ending::Kind::TimedOut;
      if (cut || hasFound(*ended, Code::Timeout)) return nullptr;
      show();
      return ended;
    } catch (const Error&) {
      show();
      throw;
    }
  }

  std::unique_ptr<Start> again(std::unique_ptr<Start> doubted) const {
    RepeatedOutput output(doubted->session.standardOutput(), doubted->session.standardError());
    doubted.reset();
    SessionOptions options = exact_;
    if (exact_.onOutput) {
      options.onOutput = [&](int stream, std::string_view bytes) {
        exact_.onOutput(stream, output.unseen(stream, bytes));
      };
    }
    auto ended = start(std::move(options));
    if (output.differs()) ended->notes.push_back(msg("run.note.started-again"));
    return ended;
  }

  const Request& request_;
  const BuiltProgram& built_;
  const SessionOptions& exact_;
  RepeatedInput input_;
  std::vector<std::string> strings_;
};

}  // namespace

Start::Start(const Request& request, const std::vector<std::string>& strings, SessionOptions given)
    : workspace(request, strings),
      options(inWorkspace(std::move(given), workspace)),
      session(options),
      status(session.runMain(workspace.commandLine()).status) {}

std::unique_ptr<Start> runToEnd(const Request& request, const BuiltProgram& built,
                                const SessionOptions& options) {
  return Starter(request, built, options).run();
}

}  // namespace gridstride::run
