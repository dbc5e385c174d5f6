#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A PTX module as written. Nothing here knows what an instruction does.
namespace gridstride::ptx {

enum class Space : std::uint8_t { Register, Param, Local, Shared, Global, Const };

constexpr bool isInMemory(Space space) { return space != Space::Register && space != Space::Param; }
constexpr bool outlivesCalls(Space space) { return isInMemory(space) && space != Space::Local; }

enum class Type : std::uint8_t {
  Pred,
  B8,
  B16,
  B32,
  B64,
  B128,
  U8,
  U16,
  U32,
  U64,
  S8,
  S16,
  S32,
  S64,
  F16,
  F16x2,
  BF16,
  BF16x2,
  F32,
  F64,
  Opaque,  // texref, samplerref, surfref
};

constexpr bool isSignedInteger(Type type) { return type >= Type::S8 && type <= Type::S64; }
constexpr bool isInteger(Type type) { return type >= Type::B8 && type <= Type::S64; }

// The type that a modifier names, such as "u32".
std::optional<Type> parseType(std::string_view name);

// In bytes. A predicate counts as 1.
unsigned sizeOf(Type type);

// What debug information says of a variable's type. All empty where there is none.
struct DebugType {
  struct Field {
    std::string name;
    std::uint64_t offset = 0, size = 0, elementSize = 0;  // in bytes
    std::vector<std::uint64_t> extents;
  };

  std::string element;                 // "float", for a float, a float[4][4] or a float*
  std::uint64_t elementSize = 0;       // in bytes
  std::vector<std::uint64_t> extents;  // {4, 4} for a float[4][4]; 0 for an unknown bound
  bool pointer = false;                // the variable points at such elements
  std::vector<Field> fields;           // an element's own, if it is a struct
};

// An address inside an initialiser: 8 bytes at `offset` hold the address of `symbol` + `addend`.
struct Relocation {
  std::uint64_t offset = 0;
  std::string symbol;  // a variable or a function
  std::int64_t addend = 0;
  bool generic = false;     // written generic(symbol)
  std::optional<int> byte;  // written 0xFF00(symbol): only that byte of the address is stored
};

// Any declaration. `%r<5>` gives one for each of the five that the function mentions.
struct Variable {
  std::string name;  // unique within its function: the parser renames what an inner scope declares
  Space space = Space::Register;
  Type type = Type::B8;
  std::uint64_t size = 0;  // in bytes, whole; 0 for an unsized extern array
  std::uint64_t alignment = 1;
  bool external = false;
  bool managed = false;
  std::vector<std::uint8_t> initialiser;  // may be shorter than the variable
  std::vector<Relocation> relocations;
  std::string sourceName;  // "tile": from debug information, else from demangling, else empty
  DebugType debugType;
};

struct Operand {
  enum class Kind : std::uint8_t {
    Name,     // a register, special register ("%tid.x"), variable, function or label, plus `value`
    Integer,  // `value`; WARP_SZ is 32
    Float32,  // `value` holds the bits
    Float64,  // `value` holds the bits; decimal literals too
    Address,  // [name + value]; the name is empty in an absolute address
    Vector,   // {elements}; also the bracketed list of a texture instruction
    Pair,     // elements[0] | elements[1]
    List,     // (elements), in a call
    Sink,     // _
  };
  Kind kind = Kind::Sink;
  std::string name;
  std::int64_t value = 0;
  bool negated = false;  // !predicate
  std::vector<Operand> elements;
};

struct Location {
  int file = 0;  // a key of Module::files
  int line = 0;

  bool operator==(const Location&) const = default;
};

// Of a longer chain of inlined calls, some inner ones are left out.
inline constexpr std::size_t kLongestInlineChain = 48;

struct Instruction {
  std::string opcode;                  // "ld"
  std::vector<std::string> modifiers;  // {"global", "nc", "f32"}, as written, without dots
  std::vector<Operand> operands;
  std::optional<Operand> guard;  // @p or @!p
  // The .loc in force, then each place that it was inlined at, outermost last.
  // No line is 0: a .loc with line 0 leaves the one before it in force.
  std::vector<Location> locations;

  bool has(std::string_view modifier) const;
  std::string spelling() const;  // "ld.global.nc.f32"
};

// A source variable that lives in a function's __local_depot, from debug information.
struct FrameVariable {
  std::string name;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  DebugType type;
};

struct Function {
  std::string name;
  bool kernel = false;
  bool defined = false;  // false if it is only declared, as vprintf is
  std::vector<Variable> parameters;
  std::vector<Variable> results;
  std::vector<Variable> variables;  // all that the body declares, in any scope
  std::vector<Instruction> body;
  std::map<std::string, std::size_t> labels;  // to an index into body, or its end
  std::map<std::string, std::vector<std::string>> branchTargets;  // the tables of brx.idx
  std::vector<FrameVariable> frameVariables;
  std::uint64_t maxThreads = 0;  // .maxntid or .reqntid, multiplied out; 0 if there is none
  std::array<std::uint32_t, 3> cluster{};  // .reqnctapercluster; 0s if there is none
  std::uint64_t maxClusterBlocks = 0;      // .maxclusterrank
  bool explicitCluster = false;
};

struct Module {
  int architecture = 0;  // 75 for .target sm_75
  bool debug = false;    // compiled with -G
  std::vector<Variable> variables;
  std::vector<Function> functions;  // one for each name, however often it is declared
  std::map<int, std::string> files;
};

}  // namespace gridstride::ptx
