#pragma once

#include <optional>

#include "sandbox/orders.h"
#include "sandbox/supervisor/changed_root.h"

namespace gridstride::sandbox {

// The supervised program, in a process group of its own.
class Child {
 public:
  // Returns when the program is running, confined as ordered. Throws Error.
  explicit Child(const Orders& orders);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { finish(); }

  int pid() const { return pid_; }
  const Descriptor& out() const { return out_; }
  const Descriptor& err() const { return err_; }
  bool hasEnded() const;

  // Null unless that is the barrier.
  const ChangedRoot* root() const { return root_ ? &*root_ : nullptr; }

  // Kills what is left of the child and its descendants. Returns the child's wait status.
  int finish();

 private:
  std::optional<ChangedRoot> root_;
  int pid_ = -1;
  Descriptor out_;
  Descriptor err_;
  Descriptor procFolder_;
};

// Keeps the child's output and holds it to its limits until it ends, is stopped or loses its owner.
// `signals` is a signalfd for SIGCHLD and the signals that ask the supervisor to quit.
Report watch(Child& child, const Orders& orders, const Descriptor& signals,
             std::uint64_t scratchAtStart);

}  // namespace gridstride::sandbox
