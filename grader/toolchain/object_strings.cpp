#include "toolchain/object_strings.h"

#include <elf.h>

#include <algorithm>
#include <climits>

namespace gridstride::toolchain {
namespace {

std::string_view part(std::string_view bytes, std::size_t offset, std::size_t size) {
  return bytes.substr(std::min(offset, bytes.size()), size);
}

template <class Header>
Header headerAt(std::string_view bytes, std::size_t offset) {
  Header header{};
  part(bytes, offset, sizeof header).copy(reinterpret_cast<char*>(&header), sizeof header);
  return header;
}

Elf64_Shdr sectionAt(std::string_view object, const Elf64_Ehdr& file, std::size_t index) {
  return headerAt<Elf64_Shdr>(object, file.e_shoff + index * sizeof(Elf64_Shdr));
}

}  // namespace

std::vector<std::string> stringsIn(std::string_view object) {
  std::vector<std::string> strings;
  const auto file = headerAt<Elf64_Ehdr>(object, 0);
  for (std::size_t i = 0; i < file.e_shnum; ++i) {
    const auto section = sectionAt(object, file, i);
    const bool loadedData = (section.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC;
    if (section.sh_type != SHT_PROGBITS || !loadedData) continue;
    std::string text;
    for (const unsigned char byte : part(object, section.sh_offset, section.sh_size)) {
      if (byte == 0 && !text.empty() && text.size() < PATH_MAX) strings.push_back(text);
      byte < ' ' ? text.clear() : text.push_back(static_cast<char>(byte));
    }
  }
  return strings;
}

std::vector<std::string> importsOf(std::string_view object) {
  std::vector<std::string> imports;
  const auto file = headerAt<Elf64_Ehdr>(object, 0);
  for (std::size_t i = 0; i < file.e_shnum; ++i) {
    const auto section = sectionAt(object, file, i);
    if (section.sh_type != SHT_DYNSYM) continue;
    const std::string_view table = part(object, section.sh_offset, section.sh_size);
    const std::size_t names = sectionAt(object, file, section.sh_link).sh_offset;
    for (std::size_t at = 0; at < table.size(); at += sizeof(Elf64_Sym)) {
      const auto symbol = headerAt<Elf64_Sym>(table, at);
      const std::string_view name = part(object, names + symbol.st_name, NAME_MAX);
      if (symbol.st_shndx == SHN_UNDEF) imports.emplace_back(name.substr(0, name.find('\0')));
    }
  }
  return imports;
}

std::size_t sectionSize(std::string_view object, std::string_view name) {
  const auto file = headerAt<Elf64_Ehdr>(object, 0);
  const std::size_t names = sectionAt(object, file, file.e_shstrndx).sh_offset;
  const std::string wanted = std::string(name) + '\0';
  for (std::size_t i = 0; i < file.e_shnum; ++i) {
    const auto section = sectionAt(object, file, i);
    if (part(object, names + section.sh_name, wanted.size()) == wanted) return section.sh_size;
  }
  return 0;
}

}  // namespace gridstride::toolchain
