// Finds the variable that holds an address: by DWARF on the stack, by the symbol table elsewhere.
#include <dwarf.h>
#include <gelf.h>

#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "base/names.h"
#include "cuda/worker/host_objects.h"
#include "cuda/worker/link.h"
#include "cuda/worker/own_heap.h"
#include "cuda/worker/signals.h"

namespace gridstride::worker {
namespace {

// The attribute's DWARF expression; empty if it has none.
std::span<const Dwarf_Op> expressionOf(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  if (dwarf_getlocation(dwarf_attr(&entry, name, &attribute), &operations, &count) != 0) return {};
  return {operations, count};
}

// A place in a frame, as the compiler gives it: the frame's base and an offset, then perhaps a
// load.
std::optional<std::uint64_t> evaluate(Dwarf_Die& entry, unsigned name, std::uint64_t frameBase) {
  const auto operations = expressionOf(entry, name);
  if (operations.empty() || operations.size() > 2 || operations[0].atom != DW_OP_fbreg) return {};
  std::uint64_t value = frameBase + operations[0].number;
  if (operations.size() == 1) return value;
  if (operations[1].atom != DW_OP_deref || !tryCopy(&value, pointerTo(value), sizeof value))
    return {};
  return value;
}

// A variable-length array keeps its bounds in the frame. 0 if unknown.
std::uint64_t sizeInFrame(std::optional<Dwarf_Die> type, std::uint64_t frameBase) {
  Dwarf_Word size = 0;
  if (!type || dwarf_peel_type(&*type, &*type) != 0) return 0;
  if (dwarf_aggregate_size(&*type, &size) == 0) return size;
  if (dwarf_tag(&*type) != DW_TAG_array_type) return 0;
  size = sizeInFrame(typeOf(*type), frameBase);
  forEachChild(*type, [&](Dwarf_Die& axis) {
    auto last = evaluate(axis, DW_AT_upper_bound, frameBase);
    if (!last) last = numberOf(axis, DW_AT_upper_bound);
    size *= last ? *last + 1 : 0;
  });
  return size;
}

// The entry's type, if it is of that kind.
std::optional<Dwarf_Die> typeWithTag(Dwarf_Die& entry, int tag) {
  std::optional<Dwarf_Die> type = typeOf(entry);
  if (!type || dwarf_peel_type(&*type, &*type) != 0 || dwarf_tag(&*type) != tag) return {};
  return type;
}

std::uint64_t targetSizeOf(Dwarf_Die& variable) {
  auto pointer = typeWithTag(variable, DW_TAG_pointer_type);
  return pointer ? sizeInFrame(typeOf(*pointer), 0) : 0;
}

// 0 unless it is a std::vector, whose first member points to its array.
std::uint64_t vectorElementSizeOf(Dwarf_Die& variable) {
  auto type = typeWithTag(variable, DW_TAG_class_type);
  std::uint64_t size = 0;
  if (!type || !nameOf(*type).starts_with("vector<")) return size;
  forEachChild(*type, [&](Dwarf_Die& child) {
    const bool element = size == 0 && dwarf_tag(&child) == DW_TAG_template_type_parameter;
    if (element) size = sizeInFrame(typeOf(child), 0);
  });
  return size;
}

std::optional<HostObject> inFrame(Dwarf_Die& entry, std::uint64_t frameBase,
                                  std::uint64_t address) {
  const int tag = dwarf_tag(&entry);
  if (tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) return {};
  const auto base = evaluate(entry, DW_AT_location, frameBase);
  const std::uint64_t size = sizeInFrame(typeOf(entry), frameBase);
  // A variable-length array whose declaration has not been reached has rubbish for bounds.
  if (!base || address - *base >= size || (*base < frameBase && size > frameBase - *base))
    return {};
  // The name of a variable in a library's header would mean nothing to the student.
  const Line where = lasting<DebugInfo>().declarationOf(entry);
  return HostObject{{protocol::HostObject::Variable, *base, size, targetSizeOf(entry)},
                    where.line != 0 ? nameOf(entry) : "",
                    where};
}

bool isBasedOnFrame(Dwarf_Die& function) {
  const auto base = expressionOf(function, DW_AT_frame_base);
  return base.size() == 1 && base[0].atom == DW_OP_call_frame_cfa;
}

std::optional<HostObject> onStack(std::uint64_t address) {
  std::optional<HostObject> found;
  std::optional<Frame> inner;
  walkStack([&](const Frame& frame) {
    if (!inner && address < frame.stackPointer) return false;
    if (!inner || address >= frame.stackPointer) {
      inner = frame;
      return true;
    }
    std::vector<Dwarf_Die> scopes = lasting<DebugInfo>().scopesAt(inner->pc);
    if (scopes.empty() || !isBasedOnFrame(scopes.front())) return false;
    for (const Dwarf_Die& scope : scopes) {
      forEachChild(scope, [&](Dwarf_Die& entry) {
        // Optimised code may give two variables one place. The larger accuses nobody wrongly.
        const auto candidate = inFrame(entry, frame.stackPointer, address);
        if (candidate && (!found || candidate->size > found->size)) found = candidate;
      });
    }
    return false;
  });
  return found;
}

// Calls visit(variable, address) for those in scope at `pc`, in a frame with that base.
void forEachLocal(std::uint64_t pc, std::uint64_t frameBase,
                  const std::function<void(Dwarf_Die&, std::uint64_t)>& visit) {
  std::vector<Dwarf_Die> scopes = lasting<DebugInfo>().scopesAt(pc);
  if (scopes.empty() || !isBasedOnFrame(scopes.front())) return;
  for (const Dwarf_Die& scope : scopes) {
    forEachChild(scope, [&](Dwarf_Die& entry) {
      const auto address = evaluate(entry, DW_AT_location, frameBase);
      if (address && dwarf_hasattr(&entry, DW_AT_artificial) == 0) visit(entry, *address);
    });
  }
}

// Calls visit(pc, frameBase) for the calling thread's frames, innermost first, while it is true.
void forEachFrame(const std::function<bool(std::uint64_t, std::uint64_t)>& visit) {
  std::uint64_t inner = 0;
  walkStack([&](const Frame& frame) {
    const std::uint64_t pc = std::exchange(inner, frame.pc);
    return pc == 0 || visit(pc, frame.stackPointer);
  });
}

bool holds(std::uint64_t address, std::uint64_t value, std::uint64_t size) {
  std::uint64_t held = 0;
  return tryCopy(&held, pointerTo(address), size) && held == value;
}

std::optional<HostObject> inData(std::uint64_t address, std::uint64_t fileAddress) {
  Elf* elf = dwarf_getelf(lasting<DebugInfo>().dwarf());
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_SYMTAB) continue;
    Elf_Data* table = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(table, i, &symbol) != nullptr; ++i) {
      const std::uint64_t offset = fileAddress - symbol.st_value;
      if (GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || offset >= symbol.st_size) continue;
      const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
      return HostObject{{protocol::HostObject::Variable, address - offset, symbol.st_size},
                        name != nullptr ? variableName(name) : ""};
    }
  }
  return {};
}

}  // namespace

std::optional<HostObject> variableAt(std::uint64_t address) {
  const auto fileAddress = lasting<DebugInfo>().fileAddress(address);
  return fileAddress ? inData(address, *fileAddress) : onStack(address);
}

std::optional<HostObject> variablePointingAt(std::uint64_t address) {
  std::optional<HostObject> found;
  forEachFrame([&](std::uint64_t pc, std::uint64_t frameBase) {
    forEachLocal(pc, frameBase, [&](Dwarf_Die& variable, std::uint64_t place) {
      const std::uint64_t element = targetSizeOf(variable) + vectorElementSizeOf(variable);
      if (found || element == 0 || !holds(place, address, sizeof address)) return;
      const Line where = lasting<DebugInfo>().declarationOf(variable);
      if (where.line != 0) found = HostObject{{.targetSize = element}, nameOf(variable), where};
    });
    return !found;
  });
  return found;
}

bool isInLocalStruct(std::uint64_t pc, std::uint64_t value, std::uint64_t size) {
  const auto functionAt = [](std::uint64_t at) {
    const std::vector<Dwarf_Die> scopes = lasting<DebugInfo>().scopesAt(at);
    return scopes.empty() ? nullptr : scopes.front().addr;
  };
  bool found = false;
  forEachFrame([&](std::uint64_t framePc, std::uint64_t frameBase) {
    if (functionAt(framePc) != functionAt(pc)) return true;
    forEachLocal(pc, frameBase, [&](Dwarf_Die& variable, std::uint64_t place) {
      const bool isStruct =
          typeWithTag(variable, DW_TAG_structure_type) || typeWithTag(variable, DW_TAG_class_type);
      found = found || (isStruct && sizeInFrame(typeOf(variable), frameBase) == size &&
                        holds(place, value, size));
    });
    return false;
  });
  return found;
}

}  // namespace gridstride::worker
