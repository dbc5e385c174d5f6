#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "device/engine/meaning.h"
#include "device/stack_model.h"

// A function in the form that the engine runs.
namespace gridstride::device {

struct Cursor;
struct Frame;

// The index of a step. Steps are so ordered that running the lanes with the least one first brings
// diverged lanes together again as early as possible; see flow.h.
using Pc = std::uint32_t;

// What a step does besides working out values for its own thread.
enum class Effect : std::uint8_t { None, Store, Return, Barrier, Other };

// What one warp's step gives the tensor cores, as the card's own instructions.
struct TensorWork {
  // What it takes from a launch's budget, beyond its one step.
  std::uint32_t steps() const { return operations / 256; }

  std::uint32_t operations = 0;
  std::uint16_t sharedBytes = 0;  // that wgmma reads
  std::uint8_t instructions = 0;
  TensorInput input = TensorInput::Half;
};

// One decoded instruction, or a part of one.
class Step {
 public:
  virtual ~Step() = default;

  // `active` is the cursor's lanes less those that the guard turns off, and is not empty.
  virtual void run(Cursor& cursor, LaneMask active) const = 0;

  // Where active lanes go next within the function, for the step at `pc`.
  virtual std::vector<Pc> successors(Pc pc) const { return {pc + 1}; }

  Reg guard = kNoReg;
  LaneMask guardFlip = 0;      // all ones for @!p
  const Site* site = nullptr;  // null in a toolkit's code, which has its caller's
  const ptx::Instruction* instruction = nullptr;  // null if the decoder added it
  bool library = false;  // a toolkit's code, even if it is inlined into the student's
  Category category = Category::Glue;
  Effect effect = Effect::Other;
  std::uint8_t flops = 0;
  TensorWork tensor;
};

// A step that does nothing that another thread could see.
class PureStep : public Step {
 protected:
  PureStep() { effect = Effect::None; }
};

// A step that needs nothing but `run`, which is given as a lambda.
template <class Run>
class LambdaStep final : public Step {
 public:
  explicit LambdaStep(const Run& run) : run_(run) {}

  void run(Cursor& cursor, LaneMask active) const override { run_(cursor, active); }

 private:
  Run run_;
};

// A variable in local memory. Each frame has its own, whose address is put in `address`.
struct LocalVariable {
  std::uint64_t offset = 0;  // in its depot, which gives it its alignment
  std::uint64_t size = 0;
  Label label;
  Reg address = kNoReg;
  const Site* site = nullptr;  // where it is first used
};

struct Routine {
  const ptx::Function* function = nullptr;
  std::vector<std::unique_ptr<Step>> steps;
  std::vector<Meaning> meanings;              // of each step
  std::vector<Registers::ShadowMasks> masks;  // of each plane, on entry
  std::vector<std::pair<Reg, std::uint32_t>> constants;
  std::vector<Planes> parameters, results;
  std::unordered_map<Reg, const std::string*> names;  // of the source variables that planes hold
  std::vector<LocalVariable> locals;
  std::uint64_t localBytes = 0;
  std::vector<Allocation*> arguments;  // a kernel's, which each launch fills in
  bool branchingMaths = false;         // see BuildPolicy

  // Frames are reused, so their constants are written only once.
  std::vector<std::unique_ptr<Frame>> frames;
  std::vector<Frame*> idleFrames;
};

// What alloca has given to some lanes. It is one of their frame's locals.
struct StackBlock {
  Allocation* memory = nullptr;
  LaneMask lanes = 0;
};

// One warp's call of a function.
struct Frame {
  explicit Frame(Routine& routine) : routine(routine), registers(routine.masks.size()) {}

  Routine& routine;
  Registers registers;
  std::vector<std::unique_ptr<Allocation>> locals;  // the routine's, and then those from alloca
  std::vector<StackBlock> stackBlocks;

  Frame* caller = nullptr;
  Pc returnPc = 0;
  const std::vector<Planes>* resultsTo = nullptr;  // in the caller's registers
  const Site* site = nullptr;                      // the student's line that led here
  std::uint32_t depth = 0;
  StackUse stack;
  std::uint64_t localBytes = 0;  // its own and its callers'
  LaneMask inside = 0;           // the lanes that have not returned
};

}  // namespace gridstride::device
