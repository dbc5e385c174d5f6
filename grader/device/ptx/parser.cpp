#include "device/ptx/parser.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <unordered_map>

#include "device/ptx/debug_info.h"
#include "device/ptx/grammar.h"
#include "device/ptx/linker.h"
#include "device/ptx/section.h"

namespace gridstride::ptx {
namespace {

constexpr std::uint64_t kLargestExtent = 1 << 20;
// Each use of an alias becomes a copy of the other name.
constexpr std::size_t kMostAliasGrowth = 256;

using Aliases = std::unordered_map<std::string, std::string>;
using Index = std::unordered_map<std::string, std::size_t>;

// Keeps one item for each name. A definition replaces a declaration.
template <class Item>
void enter(Item item, bool definition, std::vector<Item>& items, Index& index) {
  const auto [place, added] = index.try_emplace(item.name, items.size());
  if (added) {
    items.push_back(std::move(item));
  } else if (definition) {
    items[place->second] = std::move(item);
  }
}

class ModuleParser {
 public:
  explicit ModuleParser(Lexer& lexer) : lexer_(lexer) {}

  // Up to the start of another file's PTX.
  Unit parse() && {
    while (!lexer_.at(Token::Kind::End) && (module_.architecture == 0 || !lexer_.at(".version"))) {
      parseDirective();
    }
    replaceUses(module_, aliases_);
    addDebugInfo(sections_, module_);
    addSourceNames(module_);
    return std::move(unit_);
  }

 private:
  void parseDirective() {
    if (lexer_.accept(".version") || lexer_.accept(".address_size")) {
      lexer_.expect(Token::Kind::Number, "a number");
    } else if (lexer_.accept(".target")) {
      parseTarget();
    } else if (lexer_.accept(".file")) {
      parseFile();
    } else if (lexer_.accept(".section")) {
      parseSection(lexer_, sections_);
    } else if (lexer_.accept(".alias")) {
      parseAlias();
    } else if (lexer_.accept(".pragma")) {
      lexer_.skipPast(";");
    } else if (!lexer_.accept(";")) {
      parseSymbol();
    }
  }

  void parseTarget() {
    do {
      const std::string_view word = lexer_.expect(Token::Kind::Word, "a target");
      module_.debug |= word == "debug";
      if (word.starts_with("sm_")) {
        std::from_chars(word.data() + 3, word.data() + word.size(), module_.architecture);
      }
    } while (lexer_.accept(","));
  }

  void parseFile() {
    const auto number = static_cast<int>(parseCount(lexer_));
    module_.files[number] = unquote(lexer_.expect(Token::Kind::String, "a file name"));
    while (lexer_.accept(",")) parseCount(lexer_);
  }

  void parseAlias() {
    const std::string alias(lexer_.expect(Token::Kind::Word, "a name"));
    lexer_.expect(",");
    const std::string_view target = lexer_.expect(Token::Kind::Word, "a name");
    if (target.size() > alias.size() + kMostAliasGrowth)
      lexer_.failAt(target, "too long for its alias");
    lexer_.expect(";");
    aliases_[alias] = target;
  }

  void parseSymbol() {
    const bool external = lexer_.accept(".extern");
    linkage_ = {};
    while (lexer_.at(".visible") || lexer_.at(".weak") || lexer_.at(".common"))
      linkage_ = lexer_.take().text;
    if (lexer_.at(".entry") || lexer_.at(".func")) return parseFunction();
    if (!atDeclaration(lexer_)) lexer_.fail("expected a function or a variable");
    for (Declaration& declaration : parseDeclarations(lexer_)) {
      declaration.variable.external = external;
      if (!external) noteDefinition(declaration.variable.name);
      enter(std::move(declaration.variable), !external, module_.variables, variables_);
    }
  }

  void noteDefinition(const std::string& name) {
    if (linkage_ != ".visible") (linkage_.empty() ? unit_.own : unit_.weak).insert(name);
  }

  void parseFunction() {
    Function function;
    function.kernel = lexer_.take().text == ".entry";
    if (lexer_.accept(".attribute")) {
      lexer_.skipPast(")");
      lexer_.accept(")");
    }
    function.results = parseParameters(lexer_);
    function.name = lexer_.expect(Token::Kind::Word, "a name");
    function.parameters = parseParameters(lexer_);
    while (lexer_.at(Token::Kind::Directive)) parseTuning(function);
    const bool defined = function.defined = !lexer_.accept(";");
    if (defined) parseBody(lexer_, function);
    if (defined) noteDefinition(function.name);
    enter(std::move(function), defined, module_.functions, functions_);
  }

  // `.maxntid 256, 1, 1`, `.noreturn` and their like.
  void parseTuning(Function& function) {
    const std::string_view directive = lexer_.take().text;
    if (directive == ".pragma") return lexer_.skipPast(";");
    std::array<std::uint32_t, 3> extent = {1, 1, 1};
    for (int i = 0; i < 3 && lexer_.at(Token::Kind::Number); ++i) {
      extent[i] = std::min(parseCount(lexer_), kLargestExtent);
      lexer_.accept(",");
    }
    const std::uint64_t product = std::uint64_t{extent[0]} * extent[1] * extent[2];
    if (directive == ".maxntid" || directive == ".reqntid") function.maxThreads = product;
    if (directive == ".reqnctapercluster" && product != 0) function.cluster = extent;
    if (directive == ".maxclusterrank") function.maxClusterBlocks = product;
    if (directive == ".explicitcluster") function.explicitCluster = true;
  }

  Lexer& lexer_;
  Unit unit_;
  Module& module_ = unit_.module;
  std::string_view linkage_;  // of the symbol that is being read
  Index variables_, functions_;
  Aliases aliases_;
  Sections sections_;
};

}  // namespace

Module parse(std::string_view text) {
  Lexer lexer(text);
  std::vector<Unit> units;
  do {
    units.push_back(ModuleParser(lexer).parse());
  } while (!lexer.at(Token::Kind::End));
  return link(std::move(units));
}

}  // namespace gridstride::ptx
