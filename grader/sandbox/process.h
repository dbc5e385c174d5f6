#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.h"
#include "base/message.h"
#include "sandbox/policy.h"

namespace gridstride::sandbox {

struct Host;

struct Command {
  std::vector<std::string> argv;         // argv[0] is a path, or a name on the caller's PATH
  std::vector<std::string> environment;  // NAME=value; the child gets nothing else
  std::filesystem::path directory;       // empty: the caller's
  std::vector<int> descriptors;          // become the child's 3, 4, ...; no others are inherited
  std::string input;                     // its standard input,
  bool inheritInput = false;             // unless it reads the caller's

  bool mergeOutput = false;             // standard error goes into `out`, in order
  std::uint64_t keptBytes = 16 * kMiB;  // of each stream; the rest is counted and dropped

  Limits limits;
  std::optional<Policy> policy;  // none: a plain child, which only the limits bind
};

// Why a child ended. Every value is the child's own doing: a failure of the sandbox is an Error.
enum class Ending {
  Exited,
  Signalled,
  Stopped,        // by Process::stop
  ForbiddenCall,  // tried to fork, use the network or signal another process
  CpuTime,
  WallTime,  // may be the fault of a busy machine, so worth another try
  Memory,
  Output,
  Scratch,
  Tasks,
};

struct Outcome {
  Ending ending = Ending::Exited;
  int status = 0;  // the exit status, or the signal's number if Signalled
  std::string out;
  std::string err;
  std::uint64_t peakMemoryBytes = 0;  // of the largest process
  Limits limits;                      // that it ran under

  // How it ended, as a clause about `who`: "the compiler used more than 20 s of processor time".
  Message describe(const Message& who) const;

  bool succeeded() const { return ending == Ending::Exited && status == 0; }
};

// A running child. Its output is drained and its limits are enforced by a supervisor process, so
// the owner is free to block on a socket: it sees the end of the stream when the child is gone, and
// wait() then says why. The child and all that it started end with this object, or with the owner's
// process, however that dies. Any number of threads may each start their own.
class Process {
 public:
  // Throws Error if the program cannot be started, or confined as the policy demands.
  explicit Process(const Command& command);
  // Confines as `host` says, whatever this machine was found to offer. With no argv it is a trial,
  // which exits with 0 if it finds itself confined.
  Process(const Command& command, const Host& host);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  int pid() const { return pid_; }

  // Becomes readable when the child has ended, for poll().
  int endedDescriptor() const { return control_.get(); }

  // What has been kept of standard output and error so far.
  std::string out() const;
  std::string err() const;

  // Call this after adding files to a running worker's scratch folder, of which it may have a copy.
  void refreshScratch() const;

  // Kills the child unless it has ended. May be called while another thread waits.
  void stop() const;

  // Blocks until the child has ended. May be called again. Throws Error at a TimeLimit.
  Outcome wait();

 private:
  void reapSupervisor();

  Limits limits_;
  Descriptor control_;
  Descriptor refresh_;
  Descriptor out_;
  Descriptor err_;
  int supervisor_ = -1;
  int pid_ = -1;
  std::optional<Outcome> outcome_;
};

// Starts the command and waits for its end.
Outcome run(const Command& command);

// The caller's whole environment, for a plain child.
std::vector<std::string> currentEnvironment();

// The program that the caller's PATH has under this name.
std::optional<std::filesystem::path> findProgram(const std::string& name);

}  // namespace gridstride::sandbox
