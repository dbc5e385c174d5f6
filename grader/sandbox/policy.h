#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace gridstride::sandbox {

inline constexpr std::uint64_t kMiB = 1 << 20;

// What a child and its descendants may use together. Zero means no limit.
struct Limits {
  std::chrono::milliseconds cpuTime{0};
  std::chrono::milliseconds wallTime{0};  // a backstop for a child that sleeps
  std::uint64_t memoryBytes = 0;          // pages touched, shared ones too; not address space
  std::uint64_t outputBytes = 0;          // standard output and error together
  std::uint64_t scratchBytes = 0;         // in Policy::scratch, and of any one file
  std::uint64_t tasks = 0;                // processes and threads
};

// What to do on a machine that cannot confine.
enum class Unconfined {
  Refuse,  // other people's work: throw Error with the reason
  GoOn,    // the user's own practice: apply what the machine has
};

enum class Role {
  Compiler,   // may start processes
  Worker,     // threads only. No memfd or anonymous shared mapping of its own: pass it sealed ones
  GpuWorker,  // a Worker, with the devices and calls that NVIDIA's driver needs
};

// What a confined child may touch. Beyond this it has only its own program, the system's libraries
// and /dev/null; a worker also has its own /proc/self. It has no network and signals nobody.
struct Policy {
  Role role = Role::Worker;
  std::vector<std::filesystem::path> readable;  // files or folders, to read and execute
  std::filesystem::path scratch;                // the one folder that it may write in, if any
  Unconfined unconfined = Unconfined::Refuse;

  // As `readable`, for a user's own folders and files. A changed root keeps the folders of
  // `readable` for the next child, and these it does not.
  std::vector<std::filesystem::path> usersOwn;
};

// The limits that docs/security.md states.
Limits defaultLimits(Role role);

}  // namespace gridstride::sandbox
