#include "base/names.h"

#include <cxxabi.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <memory>

namespace gridstride {
namespace {

constexpr auto kNone = std::string_view::npos;
constexpr std::uint64_t kLongestExpansion = 1 << 22;
constexpr std::string_view kAnonymous = "(anonymous namespace)::";

// The length of a back reference, such as S0_, T_ or a pack expansion, at the start of the text.
std::size_t referenceLength(std::string_view text) {
  if (text.starts_with("Dp") || text.starts_with("sp")) return 2;
  if (!text.starts_with('S') && !text.starts_with('T')) return 0;
  const std::size_t end =
      text.substr(0, 4).find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  return end != kNone && text[end] == '_' ? end + 1 : 0;
}

// A function at file scope whose parameters use no template, function or member pointer type. No
// part of such a name holds two others, so it cannot double.
bool isFlat(std::string_view symbol) {
  std::size_t length = 0;
  const char* name = std::from_chars(symbol.data() + 2, symbol.data() + symbol.size(), length).ptr;
  symbol.remove_prefix(name - symbol.data());
  return length <= symbol.size() && symbol.find_first_of("DFIJLMNTUXZ", length) == kNone;
}

// Each run of back references can repeat everything before it, once for each reference, and the
// demangler puts no limit on that.
bool couldExplode(std::string_view symbol) {
  std::uint64_t bound = symbol.size();
  while (!symbol.empty() && bound <= kLongestExpansion) {
    std::uint64_t copies = 1;
    while (const std::size_t length = referenceLength(symbol)) {
      symbol.remove_prefix(length);
      ++copies;
    }
    bound *= copies;
    if (!symbol.empty()) symbol.remove_prefix(1);
  }
  return bound > kLongestExpansion;
}

std::string expand(std::string_view mangled) {
  std::string name(mangled);
  if (couldExplode(name) && !(name.starts_with("_Z") && isFlat(name))) return name;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

// The last place of `wanted` outside every pair of brackets that closes after it.
std::size_t findLastOutside(std::string_view text, char wanted) {
  int depth = 0;
  for (std::size_t i = text.size(); i-- > 0;) {
    if (std::string_view("(<[{").find(text[i]) != kNone) depth = std::max(depth - 1, 0);
    if (depth == 0 && text[i] == wanted) return i;
    if (std::string_view(")>]}").find(text[i]) != kNone) ++depth;
  }
  return kNone;
}

std::string withoutQualifiers(std::string_view name) {
  name.remove_prefix(findLastOutside(name, ':') + 1);
  return std::string(name.substr(0, name.find_first_of("<[")));
}

// "const" of " const*".
std::string_view leadingQualifier(std::string_view text) {
  if (!text.starts_with(' ')) return {};
  const std::string_view word = text.substr(1, text.find_first_of(" *&,>)", 1) - 1);
  return word == "const" || word == "volatile" ? word : std::string_view();
}

// Puts each const and volatile before the type that it follows: "const float*" for "float const*".
std::string withQualifiersFirst(std::string_view type) {
  std::string text;
  // For each open bracket, where its present type began; kNone once that has a * or the like.
  std::vector<std::size_t> starts{0};
  while (!type.empty()) {
    const std::string_view qualifier = leadingQualifier(type);
    if (!qualifier.empty() && starts.back() != kNone && text.substr(starts.back()) != "const") {
      text.insert(starts.back(), std::string(qualifier).append(" "));
      starts.back() += qualifier.size() + 1;
      type.remove_prefix(qualifier.size() + 1);
      continue;
    }
    const char letter = type.front();
    text += letter;
    type.remove_prefix(1);
    if (letter == '(' || letter == '<') starts.push_back(text.size());
    if ((letter == ')' || letter == '>') && starts.size() > 1) starts.pop_back();
    if (letter == '*' || letter == '&' || letter == ')') starts.back() = kNone;
    if (text.ends_with(", ")) starts.back() = text.size();
  }
  return text;
}

// "reduce" of "_ZN3cub6reduceI...", for a symbol that cannot be demangled whole.
std::string_view leadingName(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  std::string_view name = symbol;
  const bool nested = symbol.starts_with("_ZN");
  symbol.remove_prefix(std::min(symbol.find_first_not_of("NKL", 2), symbol.size()));
  for (;;) {
    std::size_t length = 0;
    const char* rest = std::from_chars(symbol.data(), symbol.data() + symbol.size(), length).ptr;
    symbol.remove_prefix(rest - symbol.data());
    if (length == 0 || length > symbol.size()) return name;
    name = symbol.substr(0, length);
    if (!nested) return name;
    symbol.remove_prefix(length);
  }
}

// With -rdc, nvcc puts "__nv_static_25_", the file's id of that length, and "_" before a static
// name.
std::string_view withoutFilePrefix(std::string_view symbol) {
  constexpr std::string_view kPrefix = "__nv_static_";
  if (!symbol.starts_with(kPrefix)) return symbol;
  std::uint16_t length = 0;
  const char* end =
      std::from_chars(symbol.data() + kPrefix.size(), symbol.data() + symbol.size(), length).ptr;
  const std::size_t skipped = end - symbol.data() + length + 2;
  return length != 0 && skipped < symbol.size() ? symbol.substr(skipped) : symbol;
}

std::string without(std::string_view word, std::string text) {
  for (std::size_t at = 0; (at = text.find(word, at)) != kNone;) text.erase(at, word.size());
  return text;
}

}  // namespace

std::string demangle(std::string_view symbol) {
  symbol = withoutFilePrefix(symbol);
  return symbol.starts_with("_Z") ? expand(symbol) : std::string(symbol);
}

std::string functionName(std::string_view symbol) {
  std::string name = without(kAnonymous, demangle(symbol));
  const std::size_t open = findLastOutside(name, '(');
  if (open == kNone) return std::string(leadingName(withoutFilePrefix(symbol)));
  name.resize(open);
  // Only a template's symbol has a return type.
  if (name.ends_with('>')) name.erase(0, findLastOutside(name, ' ') + 1);
  // nvcc puts what is `static` in a namespace of its own making.
  if (const std::size_t end = name.find("::"); name.starts_with("_INTERNAL_") && end != kNone) {
    name.erase(0, end + 2);
  }
  return name;
}

std::string parameterList(std::string_view symbol) {
  const std::string text = without(kAnonymous, demangle(symbol));
  const std::size_t open = findLastOutside(text, '('), close = text.rfind(')');
  return close != kNone && open < close ? text.substr(open + 1, close - open - 1) : "";
}

std::string variableName(std::string_view symbol) {
  std::string name = withoutQualifiers(demangle(symbol.substr(0, symbol.find('#'))));
  const bool madeUp = name.starts_with("_Z") || name.starts_with("__") || name.find('$') != kNone;
  return madeUp ? std::string() : name;
}

std::string plainType(std::string_view type) {
  const auto isWord = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  std::string text = without(" restrict", without(kAnonymous, std::string(type)));
  for (std::size_t end; (end = text.find("::")) != kNone;) {
    std::size_t start = end;
    while (start > 0 && isWord(text[start - 1])) --start;
    text.erase(start, end + 2 - start);
  }
  return text == "cudaError" ? "cudaError_t" : withQualifiersFirst(text);
}

std::string typeName(const std::type_info& type) { return plainType(expand(type.name())); }

std::vector<Parameter> splitParameters(std::string_view list) {
  std::vector<Parameter> parameters;
  while (!list.empty()) {
    const std::size_t comma = findLastOutside(list, ',');
    const std::string_view type = list.substr(comma + 1);
    parameters.push_back({plainType(type.substr(type.starts_with(' ') ? 1 : 0))});
    list = list.substr(0, comma == kNone ? 0 : comma);
  }
  std::ranges::reverse(parameters);
  return parameters;
}

std::string Signature::toString() const {
  std::string text = (result.empty() ? "" : plainType(result) + " ") + name + "(";
  for (const Parameter& parameter : parameters) {
    text.append(&parameter == parameters.data() ? "" : ", ").append(plainType(parameter.type));
    if (!parameter.name.empty() && parameter.type.find('(') == kNone) {
      text.append(" ").append(parameter.name);
    }
  }
  return text + ")";
}

Signature signatureOf(std::string_view symbol) {
  return {.name = withoutQualifiers(functionName(symbol)),
          .parameters = splitParameters(parameterList(symbol))};
}

}  // namespace gridstride
