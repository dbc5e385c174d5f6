#include <algorithm>
#include <array>
#include <bit>

#include "device/ptx/grammar.h"

namespace gridstride::ptx {
namespace {

// Far past any device's memory, and small enough that sums of sizes cannot wrap.
constexpr std::uint64_t kLargestVariable = std::uint64_t{1} << 40;
constexpr std::uint64_t kLargestAlignment = std::uint64_t{1} << 20;
constexpr std::size_t kMostDimensions = 32;

// In the order of Space.
constexpr std::array<std::string_view, 6> kSpaces{".reg",    ".param",  ".local",
                                                  ".shared", ".global", ".const"};

std::optional<Space> spaceOf(std::string_view directive) {
  const auto* found = std::ranges::find(kSpaces, directive);
  if (found == kSpaces.end()) return std::nullopt;
  return static_cast<Space>(found - kSpaces.begin());
}

std::uint64_t parseAlignment(Lexer& lexer) {
  const std::string_view place = lexer.peek().text;
  const std::uint64_t align = parseCount(lexer);
  if (!std::has_single_bit(align) || align > kLargestAlignment) {
    lexer.failAt(place, "an alignment must be a power of two, up to 2^20");
  }
  return align;
}

void parseAttributes(Lexer& lexer, Variable& variable) {
  lexer.expect("(");
  do {
    variable.managed |= lexer.expect(Token::Kind::Directive, "an attribute") == ".managed";
    if (lexer.accept("(")) lexer.skipPast(")");
  } while (lexer.accept(","));
  lexer.expect(")");
}

// `.ptr .global .align 16` describes what a parameter points at, and not the parameter.
void skipPointee(Lexer& lexer) {
  if (atDeclaration(lexer)) lexer.take();
  if (lexer.accept(".align")) parseCount(lexer);
}

// All that comes before the first name.
Declaration parseSpecifiers(Lexer& lexer) {
  Declaration declaration;
  Variable& variable = declaration.variable;
  const std::optional<Space> space = spaceOf(lexer.peek().text);
  if (!space) lexer.fail("expected a state space");
  lexer.take();
  std::optional<Type> type;
  while (lexer.at(Token::Kind::Directive)) {
    const std::string_view word = lexer.take().text;
    if (word == ".align") {
      variable.alignment = parseAlignment(lexer);
    } else if (word == ".attribute") {
      parseAttributes(lexer, variable);
    } else if (word == ".ptr") {
      skipPointee(lexer);
    } else if (word == ".v2" || word == ".v4") {
      declaration.vectorWidth = word[2] - '0';
    } else if (type = parseType(word.substr(1)); !type) {
      lexer.failAt(word, "unknown type");
    }
  }
  if (!type) lexer.fail("expected a type");
  variable.space = *space;
  variable.type = *type;
  variable.size = sizeOf(*type) * declaration.vectorWidth;
  variable.alignment = std::max(variable.alignment, variable.size);
  return declaration;
}

// Multiplies the variable's size by each extent, but for a first one that is left open as 0.
std::vector<std::uint64_t> parseExtents(Lexer& lexer, Variable& variable) {
  std::vector<std::uint64_t> extents;
  while (lexer.accept("[")) {
    const std::string_view place = lexer.peek().text;
    const std::uint64_t extent = lexer.at("]") ? 0 : parseInteger(lexer);
    if (extent > kLargestVariable / variable.size || extents.size() == kMostDimensions) {
      lexer.failAt(place, "the array is too large");
    }
    if (extent == 0 && !extents.empty()) lexer.failAt(place, "expected a size");
    variable.size *= std::max<std::uint64_t>(extent, 1);
    extents.push_back(extent);
    lexer.expect("]");
  }
  return extents;
}

Declaration parseDeclarator(Lexer& lexer, Declaration declaration) {
  Variable& variable = declaration.variable;
  variable.name = lexer.expect(Token::Kind::Word, "a name");
  if (lexer.accept("<")) {
    declaration.range = parseCount(lexer);
    lexer.expect(">");
    return declaration;
  }
  std::vector<std::uint64_t> extents = parseExtents(lexer, variable);
  const bool unsized = !extents.empty() && extents.front() == 0;
  if (declaration.vectorWidth > 1) extents.push_back(declaration.vectorWidth);
  if (lexer.accept("=")) parseInitialiser(lexer, extents, variable);
  if (unsized) variable.size *= (variable.initialiser.size() + variable.size - 1) / variable.size;
  return declaration;
}

}  // namespace

bool atDeclaration(const Lexer& lexer) { return spaceOf(lexer.peek().text).has_value(); }

std::vector<Declaration> parseDeclarations(Lexer& lexer) {
  const Declaration specifiers = parseSpecifiers(lexer);
  std::vector<Declaration> declarations;
  do {
    declarations.push_back(parseDeclarator(lexer, specifiers));
  } while (lexer.accept(","));
  lexer.expect(";");
  return declarations;
}

std::vector<Variable> parseParameters(Lexer& lexer) {
  std::vector<Variable> parameters;
  if (!lexer.accept("(") || lexer.accept(")")) return parameters;
  do {
    parameters.push_back(parseDeclarator(lexer, parseSpecifiers(lexer)).variable);
  } while (lexer.accept(","));
  lexer.expect(")");
  return parameters;
}

}  // namespace gridstride::ptx
