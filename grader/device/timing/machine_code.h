#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "device/ptx/module.h"
#include "device/timing/instruction_costs.h"

// A guess at what ptxas makes of PTX, in all that bears on time.
namespace gridstride::device {

enum class OpRole : std::uint8_t {
  Compute,
  Load,
  Store,
  Atomic,
  Branch,      // or a call: nothing is scheduled across it
  Predicated,  // a branch round so little that ptxas does without it
  Unrolled,    // the end of a small loop of loads, which ptxas unrolls further
  Barrier,     // of the whole block
  Fence,
  AsyncCopy,
  AsyncProduct,
  Commit,  // closes a group of copies, or of products
  Await,
};

struct MachineOp {
  static constexpr std::uint32_t kNone = UINT32_MAX;

  std::uint64_t number = 0;  // orders all ops alike in every run
  OpRole role = OpRole::Compute;
  InstructionCost cost;
  std::vector<std::uint32_t> inputs, outputs;  // registers, numbered within the function

  bool onReals = false;
  std::uint32_t sums = 0;  // registers that the loops round it keep for their results

  // Of an access.
  ptx::Space space = ptx::Space::Register;  // Register stands for a generic address
  std::uint32_t base = kNone;               // the address's register
  std::uint32_t bytes = 4;                  // of each lane, with those that were merged into it
  bool merged = false;                      // into a wider access, which has its outputs
  bool readOnly = false;                    // no store can come between, as with __restrict__
  bool combined = false;                    // a warp's lanes make one atomic between them
  bool increments = false;                  // an atomic adds a literal 1
  bool pastL1 = false, texels = false;

  // Of a Commit or an Await.
  bool ofProducts = false;
  std::uint32_t groupsLeft = 0;  // kNone, of an mbarrier
};

// The ops of a device's modules. A function is translated when it is first asked for.
class MachineCode {
 public:
  void add(const ptx::Module& module);
  const MachineOp& operator[](const ptx::Instruction* instruction);

 private:
  struct Entry {
    const ptx::Function* function = nullptr;
    std::uint64_t number = 0;
    std::vector<MachineOp> ops;
  };

  std::map<const ptx::Instruction*, Entry> functions_;  // by their first instructions
};

}  // namespace gridstride::device
