#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gridstride::toolchain {

// The C strings in the data of an ELF object file, which may be any bytes. A short literal that
// only fills a local array is in the instructions instead, and is not found.
std::vector<std::string> stringsIn(std::string_view object);

// The names that a shared object takes from others.
std::vector<std::string> importsOf(std::string_view object);

// The size of its section of this name, or 0.
std::size_t sectionSize(std::string_view object, std::string_view name);

}  // namespace gridstride::toolchain
