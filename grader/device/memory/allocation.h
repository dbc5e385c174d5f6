#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/finding.h"
#include "device/memory/defined_bits.h"
#include "device/memory/pages.h"
#include "device/ptx/module.h"

namespace gridstride::device {

// An address in the device's generic address space.
enum class Address : std::uint64_t {};

constexpr std::uint64_t bitsOf(Address address) { return static_cast<std::uint64_t>(address); }
constexpr Address operator+(Address a, std::uint64_t bytes) { return Address{bitsOf(a) + bytes}; }
constexpr std::int64_t operator-(Address a, Address b) { return bitsOf(a) - bitsOf(b); }

enum class MemoryKind : std::uint8_t {
  Device,     // cudaMalloc, or a case's buffer
  Managed,    // cudaMallocManaged, __managed__
  Pinned,     // cudaMallocHost, cudaHostRegister
  Heap,       // malloc in a kernel
  Variable,   // __device__
  Constant,   // __constant__
  Parameter,  // a kernel's argument
  Shared,
  Local,
};

// Every thread of a launch can reach it, and write it.
constexpr bool isGlobal(MemoryKind kind) {
  return kind == MemoryKind::Device || kind == MemoryKind::Managed || kind == MemoryKind::Pinned ||
         kind == MemoryKind::Heap || kind == MemoryKind::Variable;
}

// It is a variable of the source, and no call allocated it.
constexpr bool isDeclared(MemoryKind kind) {
  return kind == MemoryKind::Variable || !isGlobal(kind);
}

// A thread's own, of which observers hear nothing.
constexpr bool isPrivate(MemoryKind kind) {
  return kind == MemoryKind::Local || kind == MemoryKind::Parameter;
}

// A kernel's parameter that points into an allocation.
struct View {
  std::string name;
  ptx::DebugType type;
  std::uint64_t offset = 0;
};

struct TexelLayout;

// What reports call a piece of memory.
struct Label {
  // If it is empty, each launch that is given the allocation lends it the parameter's name and
  // type.
  std::string name;
  ptx::DebugType type;
  SourceLine allocatedAt;
  // During a launch, by offset. Empty unless one points past the start, or there are several.
  std::vector<View> views;
  std::shared_ptr<const TexelLayout> texels;  // of a CUDA array
};

// A line of the student's source, numbered within its program. Site 0 stands for all other code.
struct Site {
  SourceLine where;
  std::uint32_t id = 0;
};

class Allocation;

// Where an undefined value came from, as it travels with the value.
struct Origin {
  const Site* site = nullptr;              // null until an unset register is first used
  const Allocation* allocation = nullptr;  // null if it was not loaded from memory
  std::uint64_t offset = 0;
  ThreadId thread;
  const std::string* variable = nullptr;  // the name of the unset register, if it is known
  bool shuffled = false;                  // taken from a lane that had no part in the shuffle
  bool computed = false;                  // arithmetic has been done on it since
};

// One array or variable in any memory space, with a record of which of its bytes are defined.
// Offsets and sizes given to its members must lie inside it.
class Allocation {
 public:
  Allocation(MemoryKind kind, Address base, std::uint64_t size, Label label);
  // Over bytes that the caller owns and keeps mapped until Memory::release. They count as defined.
  Allocation(MemoryKind kind, Address base, std::span<std::byte> bytes, Label label);

  MemoryKind kind() const { return kind_; }
  Address base() const { return base_; }
  std::uint64_t size() const { return size_; }
  bool contains(Address first, std::uint64_t bytes) const {
    const std::uint64_t offset = first - base_;
    return offset <= size_ && bytes <= size_ - offset;
  }

  // Set once it is released. It then has no contents, but still gives a stale address its name.
  const std::optional<SourceLine>& freedAt() const { return freedAt_; }

  std::span<const std::byte> bytes() const { return {data_, freedAt_ ? 0 : size_}; }
  void write(std::uint64_t offset, std::span<const std::byte> bytes);
  void fill(std::uint64_t offset, std::uint64_t count, std::byte value);
  // For a caller that is about to write all of these bytes itself. They become defined.
  std::span<std::byte> overwrite(std::uint64_t offset, std::uint64_t count);
  // Undefined bytes stay undefined, and keep their origins. The ranges may overlap.
  void copy(std::uint64_t offset, const Allocation& from, std::uint64_t fromOffset,
            std::uint64_t count);

  void setDefined(std::uint64_t offset, std::uint64_t count, bool defined);
  bool isDefined(std::uint64_t offset, std::uint64_t count) const {  // every bit
    return defined_.has(offset, count);
  }
  // The first byte with no defined bit.
  std::optional<std::uint64_t> firstUndefined(std::uint64_t offset, std::uint64_t count) const;
  // The first byte with any defined bit.
  std::optional<std::uint64_t> firstDefined(std::uint64_t offset, std::uint64_t count) const;
  // The bytes are still the zeros that they began as.
  bool isUntouched(std::uint64_t offset, std::uint64_t count) const;
  // Where an undefined byte was copied from, if a kernel stored it. What it points to lasts as long
  // as the device.
  std::optional<Origin> originAt(std::uint64_t offset) const;
  bool hasOrigins() const { return !origins_.empty(); }

  // Rises whenever a member writes the bytes. Whoever lets a kernel write them calls noteChange().
  std::uint64_t version() const { return version_; }
  void noteChange() { ++version_; }

  Label label;
  // The host may write the bytes without a word to setDefined, so none is ever made undefined.
  bool hostWritesUnseen = false;
  std::uint64_t owner = 0;  // of shared memory: the rank of the block that has it now
  bool textured = false;    // a texture or a surface has been made over it

 private:
  friend class Memory;
  friend class Storage;

  // Of the words that lie wholly in the range.
  std::vector<std::pair<std::uint64_t, Origin>> originsWithin(std::uint64_t offset,
                                                              std::uint64_t count) const;
  void forgetOrigins(std::uint64_t offset, std::uint64_t count);

  MemoryKind kind_;
  Address base_;
  std::uint64_t size_;
  std::optional<SourceLine> freedAt_;
  Pages owned_;
  std::byte* data_ = nullptr;
  std::uint64_t laneStride_ = 0;  // local memory has a copy for each lane
  DefinedBits defined_;
  bool undefinedAreZero_ = false;  // no undefined byte has been written
  std::uint64_t version_ = 0;
  std::unordered_map<std::uint64_t, Origin> origins_;  // by word
};

}  // namespace gridstride::device
