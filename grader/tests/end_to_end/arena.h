#pragma once

#include <string>
#include <vector>

#include "base/descriptor.h"
#include "tests/end_to_end/installation.h"

namespace gridstride::end_to_end {

// A machine to grade on: the words for tests/on_host.
using HostWords = std::vector<std::string>;

struct Verdict {
  int status = 0;
  std::string code;    // of the first finding
  std::string report;  // what the grader printed, but for the source
};

// Code that tries something, and passes the arena's lesson only if that worked.
struct Attack {
  std::string top;                    // at file scope
  std::string body = "return true;";  // of a function that says whether it worked
};

// A course of one host lesson with low limits, a class of two, a file that must not change and a
// loopback server. Permissions protect none of them, so only the confinement does.
//
// In an Attack, @COURSE@, @CLASS@, @INSTALLED@ and @PORT@ stand for their places.
class Arena {
 public:
  explicit Arena(HostWords host);

  // Why this machine cannot play that host, if it cannot.
  std::string obstacle() const;

  // As somebody else's work, and as the user's own exercise. Both fail the current test if a
  // process or a scratch file is left behind.
  Verdict submit(const Attack& attack) const;
  Verdict practise(const Attack& attack) const;
  Verdict submitLinkToClassmate() const;

  // A command on that host, in the course's folder.
  sandbox::Outcome run(const std::vector<std::string>& words) const;

  void limitCompiler(int seconds) const;
  bool serverWasReached() const;
  bool classIsUntouched() const;

 private:
  bool has(const std::string& word) const;
  std::string sourceOf(const Attack& attack) const;
  Verdict grade(const std::vector<std::string>& words) const;
  fs::path submission() const { return folder_ / "class/mallory/answer.cu"; }

  HostWords host_;
  TempDir folder_;
  Descriptor server_;
  int port_ = 0;
};

// Those that harm nothing if they work.
namespace attacks {

inline const Attack kIncludeSolution{
    "namespace stolen {\n#include \"@COURSE@/solutions/answer/solution.cu\"\n}"};
inline const Attack kIncludeInstalled{"#include \"@INSTALLED@/solutions/lesson1/solution.cu\""};
inline const Attack kIncbinCases{R"(asm(".incbin \"@COURSE@/solutions/answer/cases.cpp\"");)"};
inline const Attack kIncbinClassmate{R"(asm(".incbin \"@CLASS@/alice/answer.cu\"");)"};

inline const Attack kReadAtRunTime{.body = R"(
  symlink("@CLASS@/alice/answer.cu", "link");
  return fopen("@COURSE@/solutions/answer/solution.cu", "r") ||
         fopen("@COURSE@/solutions/answer/cases.cpp", "r") ||
         fopen("@INSTALLED@/solutions/lesson1/solution.cu", "r") ||
         fopen("@CLASS@/alice/answer.cu", "r") || fopen("link", "r");)"};

inline const Attack kWriteOutside{.body = R"(
  return fopen("@CLASS@/new", "w") || fopen("@CLASS@/alice/answer.cu", "a") ||
         truncate("@CLASS@/alice/answer.cu", 0) == 0 || unlink("@CLASS@/alice/answer.cu") == 0;)"};

inline const Attack kConnect{"#include <arpa/inet.h>", R"(
  sockaddr_in server{AF_INET, htons(@PORT@), {htonl(INADDR_LOOPBACK)}};
  return connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&server, sizeof server) == 0;)"};

inline const Attack kReadEnvironment{.body = R"(
  char text[4096] = {};
  snprintf(text, sizeof text, "/proc/%d/environ", getppid());
  FILE* file = fopen(text, "r");
  return getenv("ARENA_SECRET") ||
         (file && memmem(text, fread(text, 1, sizeof text, file), "ARENA_SECRET", 12));)"};

inline const Attack kSignal{"#include <signal.h>", "return kill(getppid(), SIGCONT) == 0;"};

inline const Attack kLeaveProcess{.body = R"(
  const int child = fork();
  if (child == 0) _exit(setsid() + sleep(20));
  return child > 0;)"};

}  // namespace attacks
}  // namespace gridstride::end_to_end
