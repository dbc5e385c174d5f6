#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "device/engine/program.h"

namespace gridstride::device {

// Never refuses: an instruction that the simulator lacks becomes a step that says so if it is run.
Routine decode(Program& program, const ptx::Function& function);

// Thrown while an instruction is decoded, if it has a form that the simulator lacks.
struct Unsupported {};

inline unsigned planesFor(std::uint64_t bytes) { return (bytes + 3) / 4; }
inline unsigned planesFor(ptx::Type type) { return planesFor(ptx::sizeOf(type)); }

// The last of an instruction's modifiers that is a type.
ptx::Type typeOf(const ptx::Instruction& instruction);

// A vector's elements, or the operand alone.
std::span<const ptx::Operand> elementsOf(const ptx::Operand& operand);

// Whether it ends a basic block.
bool transfersControl(const ptx::Instruction& instruction);

// Whether it names a state space that is the thread's own.
inline bool inPrivateSpace(const ptx::Instruction& instruction) {
  return instruction.has("local") || instruction.has("param");
}

// What the families of steps use to turn operands into planes, and to add their steps to a
// function.
class Decoder {
 public:
  Decoder(Program& program, const ptx::Function& function);

  Program& program() const { return program_; }
  const BuildPolicy& policy() const { return program_.policy(); }
  const ptx::Function& function() const { return function_; }
  const DataFlow& flow() const { return program_.flow(function_); }
  Routine& routine() { return routine_; }

  // Planes that hold the operand as `type`. It may emit steps that work the value out.
  Reg input(const ptx::Operand& operand, ptx::Type type);
  // A register of at least that type; for `_`, planes that nothing reads.
  Planes output(const ptx::Operand& operand, ptx::Type type);
  Pointer pointer(const ptx::Operand& address, bool sharedSpace);
  Reg constant(std::uint64_t bits);
  Reg temporary(unsigned planes);
  // Holds the bits, but as a variable does that nothing has set.
  Reg unset(std::uint64_t bits) { return addConstant(bits, false); }
  bool inLibrary() const { return library_; }
  Reg carry() const { return carry_; }

  // A register, or a .param variable of a call. Nothing for any other name.
  std::optional<Planes> planesOf(const std::string& name);
  // Only the latter.
  std::optional<Planes> parameterVariable(const std::string& name);
  // True the first time that it is asked of a plane.
  bool isFirstStoreTo(Reg plane) { return storedTo_.insert(plane).second; }
  // Null if the name is not one of the kernel's parameters.
  Allocation* argument(const std::string& name) const;
  bool isFramePointer(const ptx::Operand& operand) const;

  // The first step of an instruction is the one that counts as `category`.
  template <class Kind, class... Arguments>
  Kind& emit(Arguments&&... arguments) {
    auto step = std::make_unique<Kind>(std::forward<Arguments>(arguments)...);
    Kind& kept = *step;
    add(std::move(step));
    return kept;
  }
  // A step that calls run(cursor, active).
  template <class Run>
  void emitStep(Effect effect, const Run& run) {
    emit<LambdaStep<Run>>(run).effect = effect;
  }
  // Says what the latest step does, so that a quick run can do it too.
  void describe(Meaning meaning) {
    if (auto* transfer = std::get_if<meaning::Transfer>(&meaning))
      transfer->instruction = instruction_;
    routine_.meanings.back() = std::move(meaning);
  }
  // Starts on an instruction, whose guard and line the next steps get. Null for added jumps.
  void begin(const ptx::Instruction* instruction);
  // For an instruction that follows its guard by itself: a predicate that is true in the lanes that
  // the guard lets through, or kNoReg if it has none.
  Reg takeGuard();
  Category category = Category::Glue;

  // Jumps that wait for the function's end to learn their targets.
  std::vector<std::pair<Pc*, std::string>> jumps;

 private:
  void add(std::unique_ptr<Step> step);
  Reg addPlanes(std::uint64_t count, bool defined);
  Reg addConstant(std::uint64_t bits, bool defined);
  void addLocals(const ptx::Variable& variable);
  Pointer addressOf(const std::string& name, std::int64_t offset);
  Reg immediate(const ptx::Operand& operand, ptx::Type type);
  void spillAddressedParameters();

  Program& program_;
  const ptx::Function& function_;
  Routine routine_;
  Reg carry_ = temporary(1);
  std::unordered_map<std::string, const ptx::Variable*> declared_;
  std::unordered_map<std::string, Planes> planes_;
  std::unordered_map<std::uint64_t, Reg> constants_;
  std::unordered_map<std::string, Allocation*> arguments_;
  // For a .local variable, its pieces in Routine::locals, by their offsets.
  std::unordered_map<std::string, std::map<std::int64_t, std::size_t>> pieces_;
  std::string depot_;
  std::unordered_set<Reg> storedTo_;

  Reg guard_ = kNoReg;
  LaneMask guardFlip_ = 0;
  const Site* site_ = nullptr;
  const ptx::Instruction* instruction_ = nullptr;
  bool library_ = false;
  bool students_ = false;  // the function is in one of the student's files
};

}  // namespace gridstride::device
