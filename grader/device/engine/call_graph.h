#pragma once

#include <string>
#include <unordered_map>

#include "device/ptx/module.h"

namespace gridstride::device {

// What an instruction does, itself or in the functions that it calls.
struct Deeds {
  bool atomic = false, compareAndSwap = false;
  bool strongRead = false;      // an atomic, or a volatile, relaxed or acquiring load
  bool store = false;           // to memory that is not the function's own, or to the output
  bool countsOnLanes = false;   // it needs particular lanes of its mask, as a shuffle down does
  bool needsWholeWarp = false;  // it is one of the tensor cores' instructions
  bool needsWarpgroup = false;  // wgmma
};

// Knows the Deeds of a module's calls. -G makes a call of every atomic and every shuffle.
class CallGraph {
 public:
  explicit CallGraph(const ptx::Module& module);

  const ptx::Function* function(const std::string& name) const;  // null if there is none
  Deeds deedsOf(const ptx::Instruction& instruction);
  Deeds deedsOf(const ptx::Function& function);
  // Whether it calls the device's runtime by name, or a pointer in a module that does.
  bool mayCallRuntime(const ptx::Instruction& instruction) const;

 private:
  std::unordered_map<std::string, const ptx::Function*> functions_;
  std::unordered_map<const ptx::Function*, Deeds> deeds_;
  bool hasRuntime_ = false;
};

// The function that a call names, or the register that holds its address. Null for any other
// instruction.
const ptx::Operand* calleeOf(const ptx::Instruction& instruction);

// The variable of the function's own that a load or a store names: a parameter, or a slot of the
// frame. Empty if it reaches other memory.
std::string ownVariableOf(const ptx::Instruction& access);

}  // namespace gridstride::device
