#pragma once

#include <optional>
#include <string>

#include "device/engine/routine.h"
#include "device/ptx/module.h"

namespace gridstride::device {

// All that the simulator infers about the source from how nvcc built it: with -G, or optimised. An
// instruction given with a function is an element of its body.
class BuildPolicy {
 public:
  explicit BuildPolicy(const ptx::Module& module) : optimised_(!module.debug) {}

  // The optimiser unrolls and merges loops, so it has copies of a line, and other iterations.
  bool keepsLoops() const { return !optimised_; }

  // A shift or an `|` that the student wrote computes, unless part of the word is defined, as in a
  // bit field. One that the optimiser wrote may only be packing a struct.
  bool spoilsWholeWords(const ptx::Instruction& instruction) const;

  // Whether a load from a fixed address of shared memory may have been moved out of its branch. It
  // has not if every thread goes on to store, or branch on, what comes of it.
  bool mayBeHoisted(const ptx::Function& function, const ptx::Instruction& load) const;

  // The maths library branches on its arguments, which is no more than arithmetic. With -G it has
  // functions of its own. Inlined, it has branches whose ways meet again with no effect made.
  static bool isBranchingMaths(const ptx::Function& function, const Routine& routine);
  bool onlySelects(const Routine& routine, Pc branch) const;

  // -G calls the functions of mma.h, which load the student's own fragments from local memory.
  static bool takesFragments(const ptx::Function& function) {
    return function.name.find("6nvcuda4wmma") != std::string::npos;
  }

  // -G folds a product with a variable that nothing sets to a NaN, and leaves no trace of the
  // variable. nvcc warns of that only outside loops, so a NaN that a loop adds is taken for one.
  bool isFoldedUnset(const ptx::Function& function, const ptx::Instruction& instruction,
                     const ptx::Operand& operand) const;

  // -G moves a float2 or an int2 as two words, which any other build moves as one access that must
  // be aligned to 8 bytes. If this ld or st is the first of such a pair: the address of the whole.
  std::optional<ptx::Operand> splitVectorAt(const ptx::Function& function,
                                            const ptx::Instruction& access) const;

 private:
  bool optimised_;
};

}  // namespace gridstride::device
