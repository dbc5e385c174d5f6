#pragma once

#include "base/message.h"
#include "sandbox/policy.h"

namespace gridstride::sandbox {

// What keeps a child from the files that it was not granted.
enum class Barrier {
  None,
  Landlock,
  Namespaces,   // a user namespace and a mount namespace
  ChangedRoot,  // chroot and another user id, which only root can do
};

// Not in the user's cache: it holds hard links to the system's files, which `chown -R` would
// change.
inline constexpr const char* kChangedRoots = "/var/cache/gridstride/roots";

// How this machine confines.
struct Host {
  Barrier barrier = Barrier::None;
  bool seccomp = false;
  int landlock = 0;  // the ABI's version, if that is the barrier

  bool canConfine() const { return seccomp && barrier != Barrier::None; }

  // What is missing and how to get it. Empty if the machine can confine.
  Message obstacle() const;
};

// The first barrier behind which a trial child was really confined. Tried once in a process.
const Host& diagnoseHost();

// Throws Error with the obstacle. For refusing other people's work before any of it is begun.
void requireConfinement();

// Lays out the changed roots that one lesson's children need under this policy, whatever barrier
// this machine has: an image may run on another kernel than built it. Throws Error.
void prepareChangedRoots(const Policy& policy);

}  // namespace gridstride::sandbox
