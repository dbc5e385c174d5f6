#include "device/ptx/linker.h"

#include <algorithm>
#include <utility>

namespace gridstride::ptx {
namespace {

using NewNames = std::unordered_map<std::string, std::string>;

void replaceName(std::string& name, const NewNames& names) {
  if (const auto found = names.find(name); found != names.end()) name = found->second;
}

void replaceIn(Operand& operand, const NewNames& names) {
  replaceName(operand.name, names);
  for (Operand& element : operand.elements) replaceIn(element, names);
}

// Every file has a `$str`, and its own copies of the maths library's functions.
void keepOwnNamesApart(std::vector<Unit>& units) {
  std::unordered_map<std::string, int> declarers;
  for (const Unit& unit : units) {
    for (const Variable& variable : unit.module.variables) ++declarers[variable.name];
    for (const Function& function : unit.module.functions) ++declarers[function.name];
  }
  for (std::size_t k = 0; k < units.size(); ++k) {
    Module& module = units[k].module;
    NewNames names;
    for (const std::string& name : units[k].own) {
      if (declarers[name] > 1) names[name] = name + '#' + std::to_string(k);
    }
    replaceUses(module, names);
    for (Variable& variable : module.variables) replaceName(variable.name, names);
    for (Function& function : module.functions) replaceName(function.name, names);
  }
}

// Each unit numbers its source files from 1.
void moveFiles(Module& from, Module& to) {
  std::unordered_map<int, int> numbers;
  for (auto& [number, path] : from.files) {
    numbers[number] = static_cast<int>(to.files.size()) + 1;
    to.files[numbers[number]] = std::move(path);
  }
  for (Function& function : from.functions) {
    for (Instruction& instruction : function.body) {
      for (Location& location : instruction.locations) location.file = numbers[location.file];
    }
  }
}

bool isDefinition(const Variable& variable) { return !variable.external; }
bool isDefinition(const Function& function) { return function.defined; }

// A definition beats a weak one, and that a declaration. Of equals, the first stays.
template <class Item>
void gatherSymbols(std::vector<Unit>& units, std::vector<Item> Module::*list, Module& linked) {
  std::unordered_map<std::string, std::pair<std::size_t, int>> known;  // its place and its claim
  for (Unit& unit : units) {
    for (Item& item : unit.module.*list) {
      const int claim = !isDefinition(item) ? 0 : unit.weak.contains(item.name) ? 1 : 2;
      const auto [entry, added] = known.try_emplace(item.name, (linked.*list).size(), claim);
      auto& [place, best] = entry->second;
      if (added) {
        (linked.*list).push_back(std::move(item));
      } else if (claim > best) {
        (linked.*list)[place] = std::move(item);
        best = claim;
      }
    }
  }
}

}  // namespace

void replaceUses(Module& module, const NewNames& names) {
  if (names.empty()) return;
  for (Variable& variable : module.variables) {
    for (Relocation& relocation : variable.relocations) replaceName(relocation.symbol, names);
  }
  for (Function& function : module.functions) {
    for (Instruction& instruction : function.body) {
      for (Operand& operand : instruction.operands) replaceIn(operand, names);
    }
  }
}

Module link(std::vector<Unit> units) {
  if (units.size() == 1) return std::move(units.front().module);
  keepOwnNamesApart(units);
  Module linked;
  for (Unit& unit : units) {
    linked.architecture = std::max(linked.architecture, unit.module.architecture);
    linked.debug = linked.debug || unit.module.debug;
    moveFiles(unit.module, linked);
  }
  gatherSymbols(units, &Module::variables, linked);
  gatherSymbols(units, &Module::functions, linked);
  return linked;
}

}  // namespace gridstride::ptx
