#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "device/ops/matrix.h"
#include "device/ptx/module.h"

namespace gridstride::differential {

// The error that the ISA allows an approximate instruction. Meeting any one bound is enough.
struct Tolerance {
  std::uint64_t ulps = 0;
  double relative = 0;
  double absolute = 0;
  // The ISA promises nothing where the last operand is finite and its size is outside these.
  double smallest = 0;
  double largest = HUGE_VAL;
};

// What a form of the tensor cores is given. Its registers are i0, i1... and o0, o1...
struct MatrixOperands {
  static constexpr unsigned kMixes = 9;

  std::vector<std::pair<ops::Element, ops::Matrix>> inputs;  // what each register holds
  unsigned blocks = 1;                                       // each of one warpgroup, and one mix
};

// One instruction with one choice of modifiers, and the few statements that try it.
struct Form {
  std::string name;  // unique, and without a tab
  // Reads the registers a, b, c and d, and writes x and y. It may use t16, t32, t64, u16, u32, u64
  // and tp, and 16 bytes of its own at each of [global], [shared] and [local].
  std::string body;
  std::vector<ptx::Type> outputs, inputs;
  std::optional<Tolerance> tolerance;  // none if every bit must match
  bool hopper = false;
  std::optional<MatrixOperands> matrices;
};

// A family of forms.
struct Pattern {
  // Each <one|other> is a choice: "add<|.ftz>.f32" stands for two spellings.
  std::string spelling;
  // The outputs, '=', then the inputs. t and s are the spelling's first and last types, w is t
  // widened and p a predicate; h, u and l are 16, 32 and 64 bits.
  std::string shape;
  std::string body;  // $ is the spelling. If empty, the instruction alone, as `$ x, a, b;`
  std::string note;  // tells it from another pattern with the same spellings
  std::optional<Tolerance> tolerance;
  bool hopper = false;  // only cards from compute capability 9.0 on are given it
};

std::vector<std::string> expandChoices(std::string_view text);
std::vector<Form> expand(const Pattern& pattern);

std::vector<Pattern> arithmeticPatterns();
std::vector<Pattern> conversionPatterns();
std::vector<Pattern> movementPatterns();
std::vector<Pattern> hopperPatterns();

// Every form that the simulator supports, but for the tensor cores'.
std::vector<Form> allForms();

// 75 or 90: a compute capability that has the form.
int architectureFor(const Form& form);

}  // namespace gridstride::differential
