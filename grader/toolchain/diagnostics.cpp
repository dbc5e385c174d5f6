#include "toolchain/diagnostics.h"

#include <algorithm>
#include <span>

#include "base/text.h"
#include "toolchain/scan.h"

namespace gridstride::toolchain {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::size_t kMaxMessageBytes = 400;
constexpr std::size_t kMaxDetails = 4;
constexpr std::size_t kMaxEvidence = 20;
constexpr std::size_t kMaxWarnings = 20;
constexpr int kNeverReferenced = 177;
constexpr int kSetButNotUsed = 550;
constexpr int kSharedWithConstructor = 20054;
constexpr int kUsedBeforeSet = 549;
constexpr int kSubscriptOutOfRange = 175;
constexpr int kReadOnHost = 20091;
constexpr int kWrittenOnHost = 20092;

std::string shortened(std::string_view text) {
  if (text.size() <= kMaxMessageBytes) return std::string(text);
  return std::string(wholeCharacters(text, kMaxMessageBytes)) + "...";
}

struct Located {
  std::string_view file;
  int line = 0;
  std::string_view rest;
  bool fromGcc = false;
};

// "file(12): rest" from NVIDIA's front end; "file:12:3: rest" or "file:12: rest" from GNU's tools.
std::optional<Located> locate(std::string_view text) {
  const std::string_view place = before(text, ": ");
  const std::string_view rest = after(text, ": ");
  if (text.starts_with(' ') || rest.empty()) return std::nullopt;
  if (const std::size_t open = place.rfind('('); place.ends_with(')') && open != place.npos) {
    return Located{place.substr(0, open), leadingNumber(place.substr(open + 1)), rest};
  }
  const int line = leadingNumber(after(place, ":"));
  if (line == 0) return std::nullopt;
  return Located{before(place, ":"), line, rest, true};
}

// The message, if this is "error: ...", "fatal error: ...", "error #20011-D: ..." or the like.
std::optional<std::string_view> errorIn(std::string_view rest) {
  const std::string severity = lowerCase(before(before(rest, ": "), " #"));
  if (severity != "error" && !severity.ends_with(" error")) return std::nullopt;
  return after(rest, ": ");
}

SourceLine studentsLine(std::string_view file, int line, const SourceMap& map) {
  const auto name = map.displayName(file);
  return name ? SourceLine{*name, line} : SourceLine{};
}

// A line of the student's that a note or a chain of includes or instantiations mentions.
SourceLine mentionedLine(std::string_view text, const SourceMap& map) {
  if (const std::size_t at = text.rfind(" at line "); at != text.npos) {
    const std::string_view place = after(text.substr(at), " at line ");
    return studentsLine(after(place, " of "), leadingNumber(place), map);
  }
  if (text.starts_with("In file included from ") || trim(text).starts_with("from ")) {
    const std::string_view place = after(text, "from ");
    return studentsLine(before(place, ":"), leadingNumber(after(place, ":")), map);
  }
  const auto place = locate(text);
  if (!place || contains(place->rest, "warning")) return {};
  return studentsLine(place->file, place->line, map);
}

// For an error inside a library's header. gcc gives the way there first, NVIDIA's front end after.
SourceLine lineThatLedTo(Lines lines, std::size_t error, bool fromGcc, const SourceMap& map) {
  const std::ptrdiff_t step = fromGcc ? -1 : 1;
  for (std::size_t i = error + step; i < lines.size(); i += step) {
    if (const auto next = locate(lines[i]); next && errorIn(next->rest)) break;
    if (SourceLine line = mentionedLine(lines[i], map)) return line;
  }
  return {};
}

// The deeply indented lines under a message, up to the echo of the source with its caret.
std::vector<Message> continuation(Lines following) {
  std::vector<Message> details;
  for (const std::string_view line : following) {
    if (trim(line) == "^" && !details.empty()) details.pop_back();
    if (trim(line) == "^" || !line.starts_with("          ") || details.size() == kMaxDetails)
      break;
    details.push_back(Message::plain(shortened(trim(line))));
  }
  return details;
}

Finding errorAt(Lines lines, std::size_t index, const Located& place, std::string_view message,
                const SourceMap& map) {
  Finding finding{.code = Code::CompileError,
                  .message = Message::plain(shortened(message)),
                  .where = studentsLine(place.file, place.line, map),
                  .advice = adviceFor(message)};
  if (!place.fromGcc) finding.details = continuation(lines.subspan(index + 1));
  // The types of an operator's operands stand on the next line.
  if (finding.advice.empty() && !finding.details.empty())
    finding.advice = adviceFor(lines[index + 1]);
  if (!finding.where && !place.file.ends_with(".s")) {
    finding.where = lineThatLedTo(lines, index, place.fromGcc, map);
    const std::string header = std::filesystem::path(place.file).filename();
    finding.details.push_back(msg("compile.inside-header", {{"header", header}}));
  }
  return finding;
}

// "PATH: Permission denied" has the path that was tried, and "No such file" the name as written.
std::filesystem::path unopenedHeader(std::string_view message, const SourceLine& includer,
                                     const SourceMap& map) {
  if (!contains(message, ": Permission denied") && !contains(message, ": No such file")) return {};
  const std::string_view name = message.substr(0, message.rfind(": "));
  if (!includer || name.starts_with('/')) return {};
  const auto beside = std::filesystem::path(includer.file).parent_path() / name;
  return map.displayName(name).value_or(beside.lexically_normal());
}

std::optional<Finding> evidenceIn(std::string_view warning) {
  if (!warning.starts_with("warning #")) return std::nullopt;
  switch (leadingNumber(after(warning, "#"))) {
    case kUsedBeforeSet:
      return Finding{.code = Code::UninitializedRead,
                     .message = msg("undefined.variable",
                                    {{"name", shortened(before(after(warning, "\""), "\""))}}),
                     .details = {msg("compile.unset.detail")},
                     .advice = msg("compile.unset.advice")};
    case kSubscriptOutOfRange:
      return Finding{.code = Code::OutOfBounds,
                     .message = msg("compile.constant-index"),
                     .advice = msg("compile.constant-index.advice")};
    case kReadOnHost:
    case kWrittenOnHost:
      return Finding{.code = Code::DevicePointerOnHost,
                     .message = Message::plain(shortened(after(warning, ": "))),
                     .details = {msg("compile.device-variable.detail")},
                     .advice = msg("compile.device-variable.advice")};
    default: return std::nullopt;
  }
}

// "warning #181-D: ..." from NVIDIA's front end, or "warning: ... [-Wformat=]" from gcc.
std::optional<Finding> warningIn(std::string_view rest, std::span<const std::string> silenced) {
  const std::string_view severity = before(rest, ": "), words = after(rest, ": ");
  if (before(severity, " #") != "warning") return std::nullopt;
  const int number = leadingNumber(after(severity, "#"));
  const std::string name = number != 0
                               ? std::to_string(number)
                               : "-W" + std::string(before(before(after(words, " [-W"), "]"), "="));
  if (isSilenced(name, silenced)) return std::nullopt;
  const bool unused = number == kNeverReferenced || number == kSetButNotUsed;
  return Finding{.code = Code::Caution,
                 .message = unused ? msg("warning.unused", {{"words", shortened(words)}})
                                   : msg("warning.said", {{"words", shortened(words)}}),
                 .advice = adviceForWarning(number)};
}

// NVIDIA's guide declares its barriers and pipelines __shared__, and nvcc warns of each. `warning`
// is followed by the echo of its line.
bool isAboutAnIdiom(Lines warning) {
  if (warning.size() < 2 ||
      leadingNumber(after(warning[0], "warning #")) != kSharedWithConstructor) {
    return false;
  }
  const std::string declaration = lowerCase(warning[1]);
  return contains(declaration, "barrier") || contains(declaration, "pipeline");
}

// nvcc reads a file twice, and gcc then repeats some of it in words of its own.
void addWarning(std::vector<Finding>& warnings, Finding warning, bool fromGcc) {
  const auto repeats = [&](const Finding& other) {
    return other.where == warning.where && (fromGcc || other.message == warning.message);
  };
  if (std::ranges::any_of(warnings, repeats)) return;
  const auto unused = [](const Finding& each) { return each.message.is("warning.unused"); };
  const auto place = unused(warning) ? warnings.end() : std::ranges::find_if(warnings, unused);
  warnings.insert(place, std::move(warning));
  if (warnings.size() > kMaxWarnings) warnings.pop_back();
}

}  // namespace

bool isSilenced(std::string_view warning, std::span<const std::string> silenced) {
  return std::ranges::any_of(silenced,
                             [&](const std::string& it) { return it == "*" || it == warning; });
}

void addOnce(std::vector<Finding>& findings, Finding finding, std::size_t most) {
  const auto same = [&](const Finding& other) {
    return other.code == finding.code && other.where == finding.where &&
           (finding.where || other.message == finding.message);
  };
  if (findings.size() < most && std::ranges::none_of(findings, same))
    findings.push_back(std::move(finding));
}

Diagnostics readCompilerOutput(std::string_view output, const SourceMap& map,
                               std::span<const std::string> silenced) {
  const std::vector<std::string_view> lines = splitLines(output);
  Diagnostics said;
  for (std::size_t i = 0; i < lines.size() && said.errors.size() < kMaxErrors; ++i) {
    const auto place = locate(lines[i]);
    if (!place) continue;
    const SourceLine where = studentsLine(place->file, place->line, map);
    if (const auto message = errorIn(place->rest)) {
      addOnce(said.errors, errorAt(lines, i, *place, *message, map));
      said.unopenedHeader = unopenedHeader(*message, where, map);
    } else if (auto finding = evidenceIn(place->rest); finding && where) {
      finding->where = where;
      finding->facts.byCompiler = true;
      addOnce(said.evidence, std::move(*finding), kMaxEvidence);
    } else if (auto warning = warningIn(place->rest, silenced); warning && where) {
      if (isAboutAnIdiom(Lines(lines).subspan(i))) continue;
      warning->where = where;
      addWarning(said.warnings, std::move(*warning), place->fromGcc);
    }
  }
  return said;
}

std::string firstLines(std::string_view output, std::size_t count) {
  std::string text;
  for (const std::string_view line : splitLines(output)) {
    if (count-- == 0) break;
    text += (text.empty() ? "" : "\n") + printable(shortened(line));
  }
  return text;
}

}  // namespace gridstride::toolchain
