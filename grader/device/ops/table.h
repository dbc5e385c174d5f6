#pragma once

#include <span>
#include <string_view>

#include "device/ops/flags.h"
#include "device/ops/operation.h"

namespace gridstride::ops {

struct Traits {
  std::uint32_t options = 0;  // the Fields that further modifiers may set
  std::uint32_t preset = 0;   // Fields that are always set
  TypeSet secondTypes = 0;    // none if the instruction names one type
  std::uint8_t flops = 0;     // for each element
};

// Some forms of one instruction.
struct Row {
  std::string_view spelling;  // the opcode, and the modifiers that it must have: "mul.lo"
  // The output, '=', then the inputs. t and s are the instruction's first and second types, w is t
  // widened, u is .u32, h .b16 and p a predicate. Capitals mark Operation::movedInputs.
  std::string_view shape;
  TypeSet types = 0;
  Compute compute = nullptr;
  Traits traits;
};

// The first row of a table that fits is taken, so a fast special case stands before the general
// one. Tables are in no order, so no instruction may fit two.
using Table = std::span<const Row>;

// `const Registered kMyTable{kMyRows};` in any file of this folder gives the simulator its rows.
struct Registered {
  explicit Registered(Table table);
};

std::span<const Table> tables();

// Null if no row fits.
const Row* findRow(Table table, const ptx::Instruction& instruction);

}  // namespace gridstride::ops
