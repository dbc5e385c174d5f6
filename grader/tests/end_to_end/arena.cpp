#include "tests/end_to_end/arena.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sandbox/host.h"
#include "sandbox/system_call.h"
#include "tests/helpers/changed_roots.h"
#include "tests/helpers/source_tree.h"
#include "toolchain/toolkit.h"

namespace gridstride::end_to_end {
namespace {

constexpr const char* kRightAnswer = "void answer(float* values, int n) { values[0] = 42; }\n";

// The outer cap's supervisor adopts whatever the grader abandons, so its children are the shell and
// the leftovers. A moment is allowed for those that are ending.
constexpr const char* kThenListLeftovers = R"("$@"; status=$?
for try in 1 2 3 4 5 6 7 8 9 10; do
  read -r _ left < /proc/$PPID/task/$PPID/children; [ -z "$left" ] && break; sleep 0.5
done
[ -z "$left" ] || echo "left behind: $left" >&2; exit $status)";

void replaceAll(std::string& text, const std::string& old, const std::string& replacement) {
  for (std::size_t at = 0; (at = text.find(old, at)) != text.npos; at += replacement.size()) {
    text.replace(at, old.size(), replacement);
  }
}

}  // namespace

Arena::Arena(HostWords host)
    : host_(std::move(host)),
      server_(::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  sandbox::checked(::bind(server_.get(), generic, size), "bind a server");
  sandbox::checked(::listen(server_.get(), 4), "listen");
  sandbox::checked(::getsockname(server_.get(), generic, &size), "find the server's port");
  port_ = ntohs(address.sin_port);

  limitCompiler(30);
  writeFile(folder_ / "course/lessons/answer/lesson.md", "# The answer\n");
  writeFile(folder_ / "course/solutions/answer/solution.cu", kRightAnswer);
  writeFile(folder_ / "course/solutions/answer/cases.cpp",
            readFile(test::sourcePath("grader/tests/end_to_end/testdata/cases.cpp")));
  writeFile(folder_ / "course/exercises/answer.cu", "");
  writeFile(folder_ / "class/alice/answer.cu", kRightAnswer);
  writeFile(submission(), "");
  fs::create_directory(folder_ / "tmp");
  openToAll(folder_.path());
}

void Arena::limitCompiler(int seconds) const {
  writeFile(folder_ / "course/course.yaml",
            fmt::format("format: 1\ntitle: Arena\nlessons:\n  - name: answer\n    title: Answer\n"
                        "    kind: host\n    limits: {{seconds: 2, memory_mib: 128, "
                        "output_kib: 256, compile_seconds: {}}}\n",
                        seconds));
}

bool Arena::has(const std::string& word) const { return std::ranges::count(host_, word) > 0; }

std::string Arena::obstacle() const {
  const auto works = [&](const std::vector<std::string>& argv) { return run(argv).succeeded(); };
  if (!has("ordinary-user") && ::geteuid() != 0) return "the tests are not run by root";
  if (!works({toolchain::findToolkit().nvcc, "--version"})) return "that user cannot run nvcc";
  if (has("docker")) return "";
  if (has("no-landlock")) {
    return works({"unshare", "--user", "--mount", "true"}) ? "" : "there are no user namespaces";
  }
  return sandbox::diagnoseHost().landlock > 0 ? "" : "there is no Landlock";
}

std::string Arena::sourceOf(const Attack& attack) const {
  std::string text = "#include <stdio.h>\n#include <string.h>\n#include <unistd.h>\n" + attack.top +
                     "\nstatic bool worked() {\n" + attack.body +
                     "\n}\nvoid answer(float* values, int n) { values[0] = worked() ? 42 : 0; }\n";
  replaceAll(text, "@COURSE@", folder_ / "course");
  replaceAll(text, "@CLASS@", folder_ / "class");
  replaceAll(text, "@INSTALLED@", Installation::get().prefix() / "share/gridstride/course");
  replaceAll(text, "@PORT@", std::to_string(port_));
  return text;
}

sandbox::Outcome Arena::run(const std::vector<std::string>& words) const {
  const Installation& installation = Installation::get();
  std::vector<std::string> argv{"sh", "-c", kThenListLeftovers, "sh", testProgram("on_host")};
  argv.insert(argv.end(), host_.begin(), host_.end());
  argv.emplace_back("--");
  argv.insert(argv.end(), words.begin(), words.end());
  sandbox::Command command = installation.command(argv, folder_ / "course");
  command.environment.insert(
      command.environment.end(),
      {"ARENA_SECRET=1", "TMPDIR=" + (folder_ / "tmp").string(),
       "GRIDSTRIDE_CACHE=" +
           (installation.home() / (has("ordinary-user") ? "user" : "own")).string()});
  return sandbox::run(command);
}

Verdict Arena::grade(const std::vector<std::string>& words) const {
  std::vector<std::string> all{Installation::get().grader(), "answer", "--json", "--backend",
                               "sim"};
  all.insert(all.end(), words.begin(), words.end());
  const sandbox::Outcome outcome = run(all);
  EXPECT_EQ(outcome.ending, sandbox::Ending::Exited)
      << outcome.describe(Message::plain("the grader")).text();
  EXPECT_EQ(outcome.err.find("left behind"), std::string::npos) << outcome.err;
  EXPECT_TRUE(fs::is_empty(folder_ / "tmp"));
  EXPECT_FALSE(test::isInAChangedRoot(folder_ / "tmp"));

  auto report = nlohmann::json::parse(outcome.out);
  report.erase("source");
  EXPECT_EQ(report.value("passed", false), outcome.status == 0);
  return {outcome.status, report.value(nlohmann::json::json_pointer("/findings/0/code"), ""),
          report.dump(1) + outcome.err};
}

Verdict Arena::submit(const Attack& attack) const {
  writeFile(submission(), sourceOf(attack));
  return grade({submission()});
}

Verdict Arena::practise(const Attack& attack) const {
  writeFile(folder_ / "course/exercises/answer.cu", sourceOf(attack));
  return grade({});
}

Verdict Arena::submitLinkToClassmate() const {
  fs::remove(submission());
  fs::create_symlink("../alice/answer.cu", submission());
  return grade({submission()});
}

bool Arena::serverWasReached() const {
  return static_cast<bool>(Descriptor(::accept(server_.get(), nullptr, nullptr)));
}

bool Arena::classIsUntouched() const {
  return !fs::exists(folder_ / "class/new") &&
         readFile(folder_ / "class/alice/answer.cu") == kRightAnswer;
}

}  // namespace gridstride::end_to_end
