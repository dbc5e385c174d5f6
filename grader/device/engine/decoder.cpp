#include "device/engine/decoder.h"

#include <algorithm>
#include <utility>

#include "base/error.h"

#include "device/engine/steps/families.h"

namespace gridstride::device {
namespace {

using Kind = ptx::Operand::Kind;

constexpr std::uint64_t kMostPlanes = 1 << 18;

// Splits a depot into its source variables and the gaps between them, which hold temporaries.
std::vector<LocalVariable> splitDepot(std::uint64_t size, std::vector<ptx::FrameVariable> named) {
  std::sort(named.begin(), named.end(),
            [](const auto& a, const auto& b) { return a.offset < b.offset; });
  std::vector<LocalVariable> pieces;
  std::uint64_t end = 0;
  for (const ptx::FrameVariable& variable : named) {
    if (variable.size == 0 || variable.offset >= size) continue;
    const std::uint64_t bytes = std::min(variable.size, size - variable.offset);
    if (variable.offset < end) {
      end = std::max(end, variable.offset + bytes);
      pieces.back().size = end - pieces.back().offset;
      continue;
    }
    if (variable.offset > end) pieces.push_back({end, variable.offset - end});
    const ptx::DebugType type = variable.type.pointer ? ptx::DebugType{} : variable.type;
    pieces.push_back({variable.offset, bytes, {variable.name, type}});
    end = variable.offset + bytes;
  }
  if (end < size || pieces.empty()) pieces.push_back({end, size - end});
  return pieces;
}

}  // namespace

ptx::Type typeOf(const ptx::Instruction& instruction) {
  for (auto name = instruction.modifiers.rbegin(); name != instruction.modifiers.rend(); ++name) {
    if (const auto type = ptx::parseType(*name)) return *type;
  }
  throw Unsupported{};
}

std::span<const ptx::Operand> elementsOf(const ptx::Operand& operand) {
  const bool several =
      operand.kind == Kind::Vector || operand.kind == Kind::Pair || operand.kind == Kind::List;
  return several ? std::span(operand.elements) : std::span(&operand, 1);
}

Decoder::Decoder(Program& program, const ptx::Function& function)
    : program_(program), function_(function) {
  routine_.function = &function;
  students_ = !function.body.empty() && program.siteOf(function.body.front().locations) != nullptr;
  for (const ptx::Variable& variable : function.variables) {
    if (variable.space == ptx::Space::Local) addLocals(variable);
    if (!ptx::isInMemory(variable.space)) declared_[variable.name] = &variable;
  }
  for (const ptx::Variable& parameter : function.parameters) {
    if (function.kernel) {
      Allocation* argument =
          program.memory().allocate(MemoryKind::Parameter, parameter.size, labelOf(parameter));
      if (argument == nullptr) throw Error("the simulated device has no room for an argument");
      routine_.arguments.push_back(arguments_[parameter.name] = argument);
    } else {
      declared_[parameter.name] = &parameter;
      routine_.parameters.push_back(planesOf(parameter.name).value_or(Planes{}));
    }
  }
  for (const ptx::Variable& result : function.results) {
    declared_[result.name] = &result;
    routine_.results.push_back(planesOf(result.name).value_or(Planes{}));
  }
  if (!function.kernel) spillAddressedParameters();
}

// Each variable of a depot gets an address far from the others, so that an overrun of one is seen.
void Decoder::addLocals(const ptx::Variable& variable) {
  routine_.localBytes += variable.size;
  const bool depot = variable.name.starts_with("__local_depot");
  if (depot) depot_ = variable.name;
  const std::vector<ptx::FrameVariable> none;
  for (LocalVariable& piece : splitDepot(variable.size, depot ? function_.frameVariables : none)) {
    piece.address = addPlanes(2, true);
    pieces_[variable.name][piece.offset] = routine_.locals.size();
    routine_.locals.push_back(std::move(piece));
  }
}

// A parameter whose address is taken is copied to local memory on entry, as the ISA says.
void Decoder::spillAddressedParameters() {
  for (const ptx::Instruction& instruction : function_.body) {
    if (instruction.opcode != "mov" || instruction.operands.size() != 2) continue;
    const std::string& name = instruction.operands[1].name;
    const auto planes = parameterVariable(name);
    if (!planes || pieces_.contains(name)) continue;
    addLocals({.name = name, .size = 4 * planes->count});
    for (unsigned k = 0; k < planes->count; ++k) {
      emitWordStore(*this, addressOf(name, 4 * k), planes->first + k);
    }
  }
}

void Decoder::begin(const ptx::Instruction* instruction) {
  guard_ = kNoReg;
  instruction_ = instruction;
  category = instruction != nullptr ? Category::Other : Category::Glue;
  if (instruction == nullptr) return;
  // In a student's function, code with no line of the student's keeps the line before it.
  const Site* site = program_.siteOf(instruction->locations);
  if (site != nullptr || !students_) site_ = site;
  const auto& locations = instruction->locations;
  library_ = locations.empty() ? !students_ : program_.siteOf({locations.front()}) == nullptr;
  if (instruction->guard) {
    const auto predicate = planesOf(instruction->guard->name);
    if (!predicate) throw Unsupported{};
    guard_ = predicate->first;
    guardFlip_ = instruction->guard->negated ? kAllLanes : 0;
  }
}

Reg Decoder::takeGuard() {
  const Reg guard = std::exchange(guard_, kNoReg);
  return guard != kNoReg && guardFlip_ != 0 ? emitNegation(*this, guard) : guard;
}

void Decoder::add(std::unique_ptr<Step> step) {
  step->guard = guard_;
  step->guardFlip = guardFlip_;
  step->site = site_;
  step->instruction = instruction_;
  step->library = library_;
  step->category = std::exchange(category, Category::Glue);
  routine_.steps.push_back(std::move(step));
  routine_.meanings.emplace_back();
}

Reg Decoder::addPlanes(std::uint64_t count, bool defined) {
  const std::size_t first = routine_.masks.size();
  if (count > kMostPlanes - first) throw Error("a function has too many registers to simulate");
  const LaneMask unset = defined ? 0 : kAllLanes;
  routine_.masks.resize(first + count, {unset, unset});
  return first;
}

Reg Decoder::temporary(unsigned planes) { return addPlanes(planes, true); }

Reg Decoder::addConstant(std::uint64_t bits, bool defined) {
  const Reg first = addPlanes(2, defined);
  routine_.constants.emplace_back(first, bits);
  routine_.constants.emplace_back(first + 1, bits >> 32);
  return first;
}

Reg Decoder::constant(std::uint64_t bits) {
  const auto [entry, added] = constants_.try_emplace(bits);
  if (added) entry->second = addConstant(bits, true);
  return entry->second;
}

std::optional<Planes> Decoder::planesOf(const std::string& name) {
  if (const auto known = planes_.find(name); known != planes_.end()) return known->second;
  const auto found = declared_.find(name);
  if (found == declared_.end()) return std::nullopt;
  const std::uint64_t count = std::max<std::uint64_t>(1, (found->second->size + 3) / 4);
  const Reg first = addPlanes(count, false);
  if (const std::string& source = found->second->sourceName; !source.empty()) {
    for (Reg reg = first; reg < first + count; ++reg) routine_.names[reg] = &source;
  }
  return planes_[name] = {first, static_cast<std::uint32_t>(count)};
}

std::optional<Planes> Decoder::parameterVariable(const std::string& name) {
  const auto found = declared_.find(name);
  if (found == declared_.end() || found->second->space != ptx::Space::Param) return std::nullopt;
  return planesOf(name);
}

Allocation* Decoder::argument(const std::string& name) const {
  const auto found = arguments_.find(name);
  return found == arguments_.end() ? nullptr : found->second;
}

bool Decoder::isFramePointer(const ptx::Operand& operand) const {
  return !depot_.empty() && (operand.name == "%SP" || operand.name == "%SPL");
}

Pointer Decoder::addressOf(const std::string& name, std::int64_t offset) {
  if (const auto local = pieces_.find(name); local != pieces_.end()) {
    auto piece = local->second.upper_bound(offset);
    if (piece != local->second.begin()) --piece;
    LocalVariable& variable = routine_.locals[piece->second];
    // The prologue takes the frame's address, on the function's first line.
    const bool prologue = !routine_.steps.empty() && variable.site == routine_.steps[0]->site;
    if (variable.site == nullptr || prologue) variable.site = site_;
    return {variable.address, static_cast<std::uint64_t>(offset - piece->first)};
  }
  if (const Allocation* parameter = argument(name)) {
    return {constant(0), bitsOf(parameter->base()) + offset};
  }
  const auto address = program_.addressOf(name, &function_);
  if (!address) throw Unsupported{};
  return {constant(0), *address + offset, program_.isSharedVariable(name, &function_)};
}

Pointer Decoder::pointer(const ptx::Operand& address, bool sharedSpace) {
  if (address.kind != Kind::Address) throw Unsupported{};
  const auto offset = static_cast<std::uint64_t>(address.value);
  if (address.name.empty()) return {constant(0), offset, sharedSpace};
  if (isFramePointer(address)) return addressOf(depot_, address.value);
  const auto reg = pieces_.contains(address.name) ? std::nullopt : planesOf(address.name);
  if (!reg) return addressOf(address.name, address.value);
  if (reg->count < 2 && !sharedSpace) throw Unsupported{};
  return {reg->first, offset, sharedSpace};
}

Reg Decoder::immediate(const ptx::Operand& operand, ptx::Type type) {
  const auto bits = static_cast<std::uint64_t>(operand.value);
  if (type == ptx::Type::Pred) return constant(bits != 0 ? ~0U : 0U);
  if (operand.kind == Kind::Float64 && planesFor(type) == 1) {
    return constant(std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(bits))));
  }
  if (operand.kind == Kind::Float32 && type == ptx::Type::F64) {
    const double wide = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return constant(std::bit_cast<std::uint64_t>(wide));
  }
  return constant(bits);
}

Reg Decoder::input(const ptx::Operand& operand, ptx::Type type) {
  if (operand.kind == Kind::Vector && operand.elements.size() == 1) {
    return input(operand.elements[0], type);
  }
  const bool literal = operand.kind == Kind::Integer || operand.kind == Kind::Float32 ||
                       operand.kind == Kind::Float64;
  if (operand.kind == Kind::Name && !isFramePointer(operand) && !pieces_.contains(operand.name)) {
    if (const auto reg = planesOf(operand.name)) {
      if (reg->count < planesFor(type)) throw Unsupported{};
      return operand.negated ? emitNegation(*this, reg->first) : reg->first;
    }
  }
  if (planesFor(type) > 2 || (!literal && operand.kind != Kind::Name)) throw Unsupported{};
  if (literal) return immediate(operand, type);
  if (operand.name.starts_with('%') && !isFramePointer(operand)) {
    const Planes value{temporary(2), 2};
    if (emitSpecialRegister(*this, operand.name, value)) return value.first;
  }
  const Pointer address = addressOf(isFramePointer(operand) ? depot_ : operand.name, operand.value);
  if (address.offset == 0) return address.base;
  return address.base == constant(0) ? constant(address.offset) : emitSum(*this, address);
}

Planes Decoder::output(const ptx::Operand& operand, ptx::Type type) {
  if (operand.kind == Kind::Vector && operand.elements.size() == 1) {
    return output(operand.elements[0], type);
  }
  if (operand.kind == Kind::Sink) return {temporary(planesFor(type)), planesFor(type)};
  const auto reg = operand.kind == Kind::Name ? planesOf(operand.name) : std::nullopt;
  if (!reg || reg->count < planesFor(type)) throw Unsupported{};
  return *reg;
}

}  // namespace gridstride::device
