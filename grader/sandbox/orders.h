#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "sandbox/host.h"
#include "sandbox/process.h"

// What a Process and its supervisor say to each other.
namespace gridstride::sandbox {

// The supervisor's descriptors. Its standard input is the child's.
enum SupervisorDescriptor : int {
  kControl = 3,  // a socket: Reports go out; a byte means stop, and its end that the owner died
  kOrders,
  kKeptOut,
  kKeptErr,
  kRefresh,  // a socket: a byte asks for Process::refreshScratch, and a byte answers
  kFirstInherited,
};

struct Orders {
  struct Settings {
    Limits limits;
    Host host;
    Role role = Role::Worker;
    bool confined = false;
    bool mergeOutput = false;
    int inherited = 0;  // how many descriptors
    std::uint64_t keptBytes = 0;
  };

  Settings settings;
  std::string program;
  std::string directory;
  std::string scratch;
  std::vector<std::string> argv;
  std::vector<std::string> environment;
  std::vector<std::string> readable;
  std::vector<std::string> usersOwn;

  // The child starts no program. It confines itself, and exits with 0 if that holds.
  bool isTrial() const { return program.empty(); }
};

std::string encode(const Orders& orders);
Orders decodeOrders(std::string_view bytes);

// Sent once when the child has started or failed to, and once when it has ended.
struct Report {
  std::array<char, 1024> failure{};  // the sandbox's own, if not empty
  int pid = -1;
  Ending ending = Ending::Exited;
  int status = 0;
  std::uint64_t peakMemoryBytes = 0;
};

}  // namespace gridstride::sandbox
