#include "device/ptx/dwarf.h"

#include <map>

namespace gridstride::ptx::dwarf {
namespace {

constexpr std::size_t kMostAttributes = 64;
constexpr std::size_t kMostPlaces = 64;  // of one variable
constexpr std::size_t kLongestSharedString = 4096;

// Once it has run off the end, it stays failed and reads zeros.
class Cursor {
 public:
  Cursor(const Section& section, std::uint64_t position) : section_(section) { skip(position); }

  bool good() const { return !failed_; }
  void fail() { failed_ = true; }
  std::size_t position() const { return position_; }

  bool skip(std::uint64_t bytes) {
    failed_ |= bytes > section_.bytes.size() - position_;
    if (!failed_) position_ += bytes;
    return !failed_;
  }

  std::uint64_t fixed(unsigned size) {
    std::uint64_t value = 0;
    if (!skip(size)) return 0;
    for (unsigned i = 1; i <= size; ++i) value = value << 8 | section_.bytes[position_ - i];
    return value;
  }

  std::uint64_t leb128() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = fixed(1);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) break;
    }
    return value;
  }

  std::string_view string(std::size_t longest = SIZE_MAX) {
    const std::size_t start = position_;
    while (position_ - start <= longest && fixed(1) != 0) continue;
    if (failed_) return {};
    return {reinterpret_cast<const char*>(section_.bytes.data()) + start, position_ - start - 1};
  }

  // The symbol that the next bytes refer to, if any.
  std::string_view symbol() const {
    const auto found = section_.symbols.find(position_);
    return found == section_.symbols.end() ? std::string_view() : found->second;
  }

 private:
  const Section& section_;
  std::size_t position_ = 0;
  bool failed_ = false;
};

struct Abbreviation {
  std::uint64_t tag = 0;
  bool hasChildren = false;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> attributes;  // with their forms
};

std::map<std::uint64_t, Abbreviation> readAbbreviations(const Section& section) {
  std::map<std::uint64_t, Abbreviation> table;
  Cursor cursor(section, 0);
  while (const std::uint64_t code = cursor.leb128()) {
    Abbreviation abbreviation{cursor.leb128(), cursor.fixed(1) != 0};
    while (const std::uint64_t attribute = cursor.leb128()) {
      if (abbreviation.attributes.size() == kMostAttributes) return table;
      abbreviation.attributes.emplace_back(attribute, cursor.leb128());
    }
    cursor.leb128();
    table[code] = std::move(abbreviation);
  }
  return table;
}

struct FormValue {
  std::uint64_t number = 0;
  std::string_view text;  // a string, or the symbol of an address
  std::string inRegister;
};

// nvcc numbers a register by spelling its name in base 256.
std::string readRegister(Cursor& cursor) {
  std::string name;
  for (std::uint64_t number = cursor.leb128(); number != 0; number >>= 8) {
    name.insert(name.begin(), static_cast<char>(number));
  }
  return name;
}

FormValue readAddress(Cursor& cursor) {
  const std::string_view symbol = cursor.symbol();
  return {cursor.fixed(8), symbol};
}

// nvcc writes one compilation unit, so references within the unit are offsets in the section.
class Reader {
 public:
  Reader(const Section& info, const Section& strings, const Section& locations)
      : cursor_(info, 0), strings_(strings), locations_(locations) {}

  std::vector<Entry> read(const std::map<std::uint64_t, Abbreviation>& abbreviations) {
    std::vector<Entry> entries;
    cursor_.skip(4);
    const std::uint64_t version = cursor_.fixed(2);
    cursor_.skip(4);
    if (version > 4 || cursor_.fixed(1) != 8) return entries;
    std::size_t depth = 0;
    do {
      Entry entry{.offset = cursor_.position(), .depth = depth};
      const std::uint64_t code = cursor_.leb128();
      if (code == 0 && depth > 0) {
        --depth;
        continue;
      }
      const auto found = abbreviations.find(code);
      if (found == abbreviations.end()) break;
      entry.tag = found->second.tag;
      for (const auto& [attribute, form] : found->second.attributes) {
        if (attribute == DW_AT_location && (form == DW_FORM_data4 || form == DW_FORM_sec_offset)) {
          entry.registers = readLocationList();
        } else {
          assign(entry, attribute, readValue(form, version));
        }
      }
      if (cursor_.good()) entries.push_back(std::move(entry));
      depth += found->second.hasChildren ? 1 : 0;
    } while (depth > 0 && cursor_.good());
    return entries;
  }

 private:
  static void assign(Entry& entry, std::uint64_t attribute, const FormValue& value) {
    switch (attribute) {
      case DW_AT_name: entry.name = value.text; break;
      case DW_AT_linkage_name:
      case DW_AT_MIPS_linkage_name: entry.linkageName = value.text; break;
      case DW_AT_type: entry.type = value.number; break;
      case DW_AT_abstract_origin:
      case DW_AT_specification: entry.origin = value.number; break;
      case DW_AT_byte_size: entry.byteSize = value.number; break;
      case DW_AT_count: entry.count = value.number; break;
      case DW_AT_upper_bound: entry.count = value.number + 1; break;
      case DW_AT_low_pc: entry.beginLabel = value.text; break;
      case DW_AT_high_pc: entry.endLabel = value.text; break;
      case DW_AT_call_file: entry.callSite.file = static_cast<int>(value.number); break;
      case DW_AT_call_line: entry.callSite.line = static_cast<int>(value.number); break;
      case DW_AT_location:
        entry.symbol = value.text;
        entry.addend = value.number;
        if (!value.inRegister.empty()) entry.registers = {value.inRegister};
        break;
      case DW_AT_data_member_location: entry.addend = value.number; break;
      default: break;
    }
  }

  FormValue readValue(std::uint64_t form, std::uint64_t version) {
    switch (form) {
      case DW_FORM_flag_present: return {1};
      case DW_FORM_data1:
      case DW_FORM_flag:
      case DW_FORM_ref1: return {cursor_.fixed(1)};
      case DW_FORM_data2:
      case DW_FORM_ref2: return {cursor_.fixed(2)};
      case DW_FORM_data4:
      case DW_FORM_ref4:
      case DW_FORM_sec_offset: return {cursor_.fixed(4)};
      case DW_FORM_data8:
      case DW_FORM_ref8: return {cursor_.fixed(8)};
      case DW_FORM_addr: return readAddress(cursor_);
      case DW_FORM_ref_addr: return {cursor_.fixed(version == 2 ? 8 : 4)};
      case DW_FORM_sdata:
      case DW_FORM_udata:
      case DW_FORM_ref_udata: return {cursor_.leb128()};
      case DW_FORM_string: return {.text = cursor_.string()};
      case DW_FORM_strp: return {.text = readSharedString()};
      case DW_FORM_block1: return readLocation(cursor_.fixed(1));
      case DW_FORM_block2: return readLocation(cursor_.fixed(2));
      case DW_FORM_block4: return readLocation(cursor_.fixed(4));
      case DW_FORM_block:
      case DW_FORM_exprloc: return readLocation(cursor_.leb128());
      default: cursor_.fail(); return {};
    }
  }

  std::string_view readSharedString() {
    const std::string_view label = cursor_.symbol();
    std::uint64_t offset = cursor_.fixed(4);
    if (const auto found = strings_.labels.find(label); found != strings_.labels.end()) {
      offset += found->second;
    }
    return Cursor(strings_, offset).string(kLongestSharedString);
  }

  // Each item is a range of code, and where the variable is meanwhile.
  std::vector<std::string> readLocationList() {
    std::vector<std::string> registers;
    Cursor list(locations_, cursor_.fixed(4));
    for (std::size_t k = 0; k < kMostPlaces && list.good() && !list.symbol().empty(); ++k) {
      list.skip(16);
      const std::uint64_t length = list.fixed(2);
      Cursor block = list;
      list.skip(length);
      if (block.fixed(1) == DW_OP_regx) registers.push_back(readRegister(block));
    }
    return registers;
  }

  // Only a register, an offset, and an address with or without an offset are understood.
  FormValue readLocation(std::uint64_t length) {
    Cursor block = cursor_;
    cursor_.skip(length);
    const std::uint64_t operation = block.fixed(1);
    if (operation == DW_OP_regx) return {.inRegister = readRegister(block)};
    if (operation == DW_OP_plus_uconst) return {block.leb128()};
    if (operation != DW_OP_addr) return {};
    FormValue location = readAddress(block);
    if (block.position() < cursor_.position()) {
      if (block.fixed(1) != DW_OP_plus_uconst) return {};
      location.number += block.leb128();
    }
    return block.position() == cursor_.position() ? location : FormValue{};
  }

  Cursor cursor_;
  const Section& strings_;
  const Section& locations_;
};

}  // namespace

std::vector<Entry> readEntries(const Sections& sections) {
  const Section empty{};
  const auto named = [&](std::string_view name) -> const Section& {
    return sections.contains(name) ? sections.at(name) : empty;
  };
  return Reader(named(".debug_info"), named(".debug_str"), named(".debug_loc"))
      .read(readAbbreviations(named(".debug_abbrev")));
}

}  // namespace gridstride::ptx::dwarf
