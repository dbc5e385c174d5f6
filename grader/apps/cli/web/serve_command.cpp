#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <thread>

#include "apps/cli/arguments.h"
#include "apps/cli/console.h"
#include "apps/web/server.h"
#include "base/error.h"

namespace gridstride::cli {
namespace {

bool isSet(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

// In a session of its own, so that Ctrl+C in the terminal does not close the browser.
bool start(std::string program, std::string address) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  }
  const std::array<char*, 3> argv = {program.data(), address.data(), nullptr};
  pid_t child = 0;
  const int failure = posix_spawnp(&child, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (failure == 0) std::thread([child] { ::waitpid(child, nullptr, 0); }).detach();
  return failure == 0;
}

// With $BROWSER, with Windows' browser under WSL, or with the desktop's. False if there is none.
bool openInBrowser(const std::string& address) {
  if (isSet("BROWSER") && start(std::getenv("BROWSER"), address)) return true;
  if (isSet("WSL_DISTRO_NAME") && (start("wslview", address) || start("explorer.exe", address))) {
    return true;
  }
  // With no desktop, xdg-open would start a text browser.
  return (isSet("DISPLAY") || isSet("WAYLAND_DISPLAY")) && start("xdg-open", address);
}

}  // namespace

int serveCommand(Arguments& arguments) {
  std::optional<std::uint64_t> port;
  bool noOpen = false;
  arguments.add("--port N", &port, msg("help.option.port").text());
  arguments.add("--no-open", &noOpen, msg("help.option.no-open").text());
  arguments.addCourse();
  arguments.parse();
  if (port > 65535U) throw Error(msg("serve.bad-port").text());

  web::serve(arguments.course(), port, [&](const std::string& address) {
    sayLine(msg("serve.address", {{"address", address}}));
    sayLine(msg("serve.running", {{"opened", !noOpen && openInBrowser(address)}}));
  });
  return kExitPassed;
}

}  // namespace gridstride::cli
