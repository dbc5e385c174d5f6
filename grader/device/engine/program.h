#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "device/engine/build_policy.h"
#include "device/engine/data_flow.h"
#include "device/engine/shared_layout.h"
#include "device/launch.h"
#include "device/memory/memory.h"

namespace gridstride::device {

// A module loaded on a device: its variables, its source lines, and its functions once decoded.
class Program {
 public:
  Program(std::shared_ptr<const ptx::Module> module, const SourceNamer& namer, Memory& memory,
          const std::map<std::string, Allocation*>& placed);

  Memory& memory() const { return memory_; }
  const BuildPolicy& policy() const { return policy_; }
  CallGraph& calls() { return calls_; }
  const DataFlow& flow(const ptx::Function& function);
  // Whether some caller gives its result to a compare-and-swap.
  bool feedsCompareAndSwap(const ptx::Function& function);
  const std::vector<Kernel>& kernels() const { return kernels_; }
  Allocation* variable(std::string_view name) const;

  // Null if no function has that name or address.
  const ptx::Function* function(const std::string& name) const { return calls_.function(name); }
  const ptx::Function* functionAt(Address address) const;
  // A name's address in its own state space, as seen from inside `scope`.
  std::optional<std::uint64_t> addressOf(const std::string& name, const ptx::Function* scope) const;
  bool isSharedVariable(const std::string& name, const ptx::Function* scope) const;
  // Null unless it is an extern __shared__ one.
  const ptx::Variable* dynamicSharedArray(const std::string& name,
                                          const ptx::Function* scope) const;

  // The innermost of the locations that is in the student's files. Null if none is.
  const Site* siteOf(const std::vector<ptx::Location>& locations);
  const std::deque<Site>& sites() const { return sites_; }

  Routine& routine(const ptx::Function& function);
  Frame& acquireFrame(Routine& routine);
  Allocation& addLocal(Frame& frame, const LocalVariable& local);
  // Takes back the frames and shared memory that a launch still held when it ended.
  void reclaim();

  // The local variable that an address in the local window belongs to or strayed from, or null.
  Allocation* localAt(Address address) const;

  const SharedLayout& sharedLayout() const { return layout_; }
  // Undefined memory for one block. Null if the slot is not a variable's.
  std::unique_ptr<Allocation> makeShared(std::size_t slot, const Kernel& kernel,
                                         std::uint64_t dynamicBytes) const;
  // The same, from a pool.
  Allocation* acquireShared(std::size_t slot, const Kernel& kernel, std::uint64_t dynamicBytes);
  void releaseShared(std::size_t slot, Allocation& allocation);

 private:
  struct SharedSlot {
    std::vector<std::unique_ptr<Allocation>> all;
    std::vector<Allocation*> idle;
  };

  void place(const ptx::Variable& variable, const std::map<std::string, Allocation*>& placed);
  void initialise(const ptx::Variable& variable, Allocation& allocation) const;
  SharedLayout::Use describeKernel(const ptx::Function& function);
  const ptx::Variable* findVariable(const std::string& name, const ptx::Function* scope) const;

  std::shared_ptr<const ptx::Module> module_;
  BuildPolicy policy_{*module_};
  Memory& memory_;
  std::map<int, std::string> files_;  // the student's
  std::deque<Site> sites_;
  std::map<std::pair<std::string, int>, const Site*> sitesByLine_;

  CallGraph calls_{*module_};
  std::unordered_map<const ptx::Function*, DataFlow> flows_;
  std::optional<std::set<std::string>> feedersOfSwaps_;
  // A function's own variables have it as their scope; the module's have none.
  std::map<std::pair<const ptx::Function*, std::string>, const ptx::Variable*> variables_;
  std::unordered_map<const ptx::Variable*, Allocation*> allocations_;
  SharedLayout layout_;
  std::vector<SharedSlot> shared_;

  std::vector<Kernel> kernels_;
  bool anyDynamicShared_ = false;
  std::unordered_map<const ptx::Function*, Routine> routines_;
  std::vector<Allocation*> locals_;  // by slot
};

// What reports call a declared variable.
Label labelOf(const ptx::Variable& variable);

}  // namespace gridstride::device
