#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "device/ptx/module.h"

namespace gridstride::ptx {

// The PTX of one source file.
struct Unit {
  Module module;
  std::unordered_set<std::string> own;   // names that no other file can use
  std::unordered_set<std::string> weak;  // definitions that give way to another file's
};

// Replaces these names wherever instructions and initialisers use them.
void replaceUses(Module& module, const std::unordered_map<std::string, std::string>& names);

// One module with all that the units have. nvlink has already refused a name that is missing or
// defined twice.
Module link(std::vector<Unit> units);

}  // namespace gridstride::ptx
