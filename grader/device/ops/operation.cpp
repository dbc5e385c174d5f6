#include "device/ops/operation.h"

#include <algorithm>

#include "device/ops/table.h"

namespace gridstride::ops {
namespace {

struct Option {
  std::string_view name;
  std::uint32_t field;
  std::uint32_t value;
};

constexpr std::uint32_t rounded(Rounding mode) {
  return static_cast<std::uint32_t>(mode) << kRoundingShift;
}

// clang-format off
constexpr Option kOptions[] = {
    {"rn", 0, 0},
    {"rz", kRounding, rounded(Rounding::Zero)},
    {"rm", kRounding, rounded(Rounding::Down)},
    {"rp", kRounding, rounded(Rounding::Up)},
    {"rni", kToInteger, kToInteger},
    {"rzi", kToInteger, kToInteger | rounded(Rounding::Zero)},
    {"rmi", kToInteger, kToInteger | rounded(Rounding::Down)},
    {"rpi", kToInteger, kToInteger | rounded(Rounding::Up)},
    {"eq", kRelation, kEqual},            {"equ", kRelation, kUnordered | kEqual},
    {"ne", kRelation, kLess | kGreater},  {"neu", kRelation, kUnordered | kLess | kGreater},
    {"lt", kRelation, kLess},             {"ltu", kRelation, kUnordered | kLess},
    {"le", kRelation, kLess | kEqual},    {"leu", kRelation, kUnordered | kLess | kEqual},
    {"gt", kRelation, kGreater},          {"gtu", kRelation, kUnordered | kGreater},
    {"ge", kRelation, kGreater | kEqual}, {"geu", kRelation, kUnordered | kGreater | kEqual},
    {"lo", kRelation, kLess},             {"ls", kRelation, kLess | kEqual},
    {"hi", kRelation, kGreater},          {"hs", kRelation, kGreater | kEqual},
    {"nan", kRelation, kUnordered},       {"num", kRelation, kLess | kEqual | kGreater},
    {"and", kBoolean, kAnd}, {"or", kBoolean, kOr}, {"xor", kBoolean, kXor},
    {"ftz", kFlush, kFlush},
    {"sat", kSaturate, kSaturate},
    {"relu", kRelu, kRelu},
    {"satfinite", kFinite, kFinite},
    {"NaN", kKeepNan, kKeepNan},
    {"xorsign", kXorSign, kXorSign}, {"abs", kXorSign, kXorSign},
    {"cc", kCarryOut, kCarryOut},
};
// clang-format on

// An instruction's modifiers, sorted into types and the rest.
struct Form {
  std::vector<Type> types;
  std::vector<std::string_view> words;
  bool pair = false;
};

Form formOf(const ptx::Instruction& instruction) {
  Form form;
  for (const std::string& modifier : instruction.modifiers) {
    if (const std::optional<Type> type = ptx::parseType(modifier)) {
      form.types.push_back(*type);
    } else {
      form.words.emplace_back(modifier);
    }
  }
  // A video instruction names three types, and is understood where they are all the same.
  if (std::ranges::count(form.types, Type::U32) == 3) form.types.resize(form.types.size() - 2);
  // cvt.pack's last type says nothing, and a pair of 16-bit integers is a word.
  if (instruction.has("pack") && instruction.has("b32")) form.types.pop_back();
  if (instruction.has("u16x2") || instruction.has("s16x2")) form.types.push_back(Type::B32);
  form.pair = !instruction.operands.empty() &&
              instruction.operands.front().kind == ptx::Operand::Kind::Pair;
  return form;
}

std::string_view takeWord(std::string_view& spelling) {
  const std::string_view word = spelling.substr(0, spelling.find('.'));
  spelling.remove_prefix(std::min(word.size() + 1, spelling.size()));
  return word;
}

bool typesFit(const Row& row, const std::vector<Type>& types) {
  return types.size() == (row.traits.secondTypes == 0 ? 1 : 2) &&
         contains(row.types, types.front()) &&
         (row.traits.secondTypes == 0 || contains(row.traits.secondTypes, types.back()));
}

// The flags for the row's function, if the row fits. With one type, both are that one.
std::optional<Flags> fit(const Row& row, std::string_view opcode, const Form& form) {
  std::string_view spelling = row.spelling;
  if (takeWord(spelling) != opcode || !typesFit(row, form.types)) return std::nullopt;
  if (form.pair && (row.traits.options & kPair) == 0) return std::nullopt;
  std::vector<std::string_view> words = form.words;
  while (!spelling.empty()) {
    if (std::erase(words, takeWord(spelling)) == 0) return std::nullopt;
  }
  std::uint32_t bits = row.traits.preset | static_cast<std::uint32_t>(form.types.front()) |
                       static_cast<std::uint32_t>(form.types.back()) << kTypeBits;
  if (form.pair) bits |= kPair;
  for (const std::string_view word : words) {
    const Option* option = std::ranges::find(kOptions, word, &Option::name);
    if (option == std::end(kOptions) || (option->field & ~row.traits.options) != 0)
      return std::nullopt;
    bits |= option->value;
  }
  return Flags{bits};
}

std::pair<const Row*, Flags> search(std::span<const Table> among,
                                    const ptx::Instruction& instruction) {
  const Form form = formOf(instruction);
  for (const Table& table : among) {
    for (const Row& row : table) {
      if (const std::optional<Flags> flags = fit(row, instruction.opcode, form))
        return {&row, *flags};
    }
  }
  return {};
}

Type typeOf(char letter, Flags flags) {
  switch (letter | 0x20) {
    case 't': return flags.type();
    case 's': return flags.secondType();
    case 'w': return static_cast<Type>(static_cast<int>(flags.type()) + 1);
    case 'p': return Type::Pred;
    case 'h': return Type::B16;
    default: return Type::U32;
  }
}

std::vector<Table>& registry() {
  static std::vector<Table> all;
  return all;
}

}  // namespace

Registered::Registered(Table table) { registry().push_back(table); }

std::span<const Table> tables() { return registry(); }

const Row* findRow(Table table, const ptx::Instruction& instruction) {
  return search({&table, 1}, instruction).first;
}

std::optional<Operation> findOperation(const ptx::Instruction& instruction) {
  const auto [row, flags] = search(tables(), instruction);
  if (row == nullptr) return std::nullopt;
  Operation operation{.compute = row->compute, .flags = flags.bits};
  operation.outputs.assign(flags.has(kPair) ? 2 : 1, typeOf(row->shape.front(), flags));
  for (const char letter : row->shape.substr(2)) {
    if (letter < 'a') operation.movedInputs |= 1 << operation.inputs.size();
    operation.inputs.push_back(typeOf(letter, flags));
  }
  if (flags.has(kBoolean)) operation.inputs.push_back(Type::Pred);
  if (instruction.operands.size() != 1 + operation.inputs.size()) return std::nullopt;
  operation.readsCarry = flags.has(kCarryIn);
  operation.writesCarry = flags.has(kCarryOut);
  operation.flops = row->traits.flops * (contains(kHalfPair, flags.type()) ? 2 : 1);
  return operation;
}

}  // namespace gridstride::ops
