// The errors that only ptxas or a linker can see. They name symbols, not lines.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "toolchain/diagnostics.h"
#include "toolchain/scan.h"

namespace gridstride::toolchain {
namespace {

// The student's line for each line of PTX, from its .loc and .file directives.
class PtxLines {
 public:
  PtxLines(std::string_view ptx, const SourceMap& map) : lines_(splitLines(ptx)) {
    for (const std::string_view line : lines_) {
      if (!trim(line).starts_with(".file")) continue;
      if (const auto name = map.displayName(before(after(line, "\""), "\""))) {
        files_[leadingNumber(trim(after(line, ".file")))] = *name;
      }
    }
  }

  SourceLine at(std::size_t index) const { return search(index, -1); }

  // Where a function that is defined here begins, or else where the name is first used.
  SourceLine of(std::string_view symbol) const {
    const std::string head = fmt::format(" {}(", symbol);
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      const std::string_view line = trim(lines_[i]);
      if (line.starts_with('.') || line.starts_with("//")) {
        if (contains(line, head) && !line.starts_with(".extern")) return search(i, 1);
      } else if (hasWord(line, symbol)) {
        return search(i, -1);
      }
    }
    return {};
  }

 private:
  SourceLine search(std::size_t from, std::ptrdiff_t step) const {
    for (std::size_t i = from; i < lines_.size(); i += step) {
      if (!trim(lines_[i]).starts_with(".loc\t")) continue;
      const std::string_view numbers = trim(after(lines_[i], ".loc"));
      if (const auto file = files_.find(leadingNumber(numbers)); file != files_.end()) {
        return {file->second, leadingNumber(after(numbers, " "))};
      }
    }
    return {};
  }

  std::vector<std::string_view> lines_;
  std::map<int, std::string> files_;
};

long hexadecimal(std::string_view text) {
  return std::strtol(std::string(text).c_str(), nullptr, 16);
}

Finding ptxasError(std::string_view line, const PtxLines& ptx) {
  const std::string_view message = after(line, ": ");
  const std::string_view symbol = before(after(message, "'"), "'");
  Finding finding{.code = Code::CompileError, .message = Message::plain(firstLines(message, 1))};
  if (const int number = leadingNumber(after(before(line, ";"), ", line "))) {
    finding.where = ptx.at(number - 1);
  } else if (!symbol.empty()) {
    finding.where = ptx.of(symbol);
  }
  if (contains(message, "too much shared data")) {
    finding.message =
        msg("compile.shared-too-large", {{"kernel", before(demangle(symbol), "(")},
                                         {"bytes", hexadecimal(after(message, "("))},
                                         {"most", hexadecimal(after(message, "bytes, "))}});
    finding.advice = msg("compile.shared-too-large.advice");
  } else if (message.starts_with("Unresolved extern function")) {
    finding.message = msg("compile.device-undefined", {{"name", demangle(symbol)}});
    finding.advice = msg("compile.device-undefined.advice");
  } else if (message.starts_with("Undefined reference")) {
    finding.message = msg("compile.undefined", {{"name", demangle(symbol)}});
    finding.advice = msg("compile.device-unlinked.advice");
  } else if (message.starts_with("Multiple definition")) {
    finding.message = msg("compile.defined-twice", {{"name", demangle(symbol)}});
    finding.advice = msg("compile.device-twice.advice");
  } else {
    finding.advice = adviceFor(message);
  }
  return finding;
}

// Their functions have C names, so the linker shows no parameters.
bool isFromNvidiaLibrary(std::string_view symbol) {
  if (contains(symbol, "(")) return false;
  if (symbol.size() > 2 && symbol.starts_with("cu") && symbol[2] >= 'A' && symbol[2] <= 'Z') {
    return true;
  }
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"cuda", "__cuda", "cublas", "cudnn", "cufft",
                                              "curand", "cusolver", "cusparse", "nccl", "npp",
                                              "nvrtc", "nvtx"},
      [&](std::string_view prefix) { return symbol.starts_with(prefix); });
}

// "[ld: ]/path/file.cu:12[:(.text+0x9)]: undefined reference ..."
SourceLine linkerLine(std::string_view line, const SourceMap& map) {
  if (before(line, ": ").ends_with("ld")) line = after(line, ": ");
  const auto name = map.displayName(before(line, ":"));
  return name ? SourceLine{*name, leadingNumber(after(line, ":"))} : SourceLine{};
}

Finding undefinedName(std::string_view symbol, SourceLine where, bool calledByHarness) {
  if (isFromNvidiaLibrary(symbol)) {
    const std::string place = where ? fmt::format("{}:{}: ", where.file, where.line) : "";
    throw Error(printable(place + msg("compile.nvidia-library", {{"name", symbol}}).text()));
  }
  if (calledByHarness) {
    return {.code = Code::MissingFunction,
            .message = msg("compile.answer-undefined", {{"name", symbol}}),
            .advice = msg("compile.answer-undefined.advice")};
  }
  return {.code = Code::CompileError,
          .message = msg("compile.undefined", {{"name", firstLines(symbol, 1)}}),
          .where = std::move(where),
          .advice = msg("compile.undefined.advice")};
}

}  // namespace

std::vector<Finding> readPtxasOutput(std::string_view output, std::string_view ptx,
                                     const SourceMap& map) {
  const PtxLines lines(ptx, map);
  std::vector<Finding> errors;
  for (const std::string_view line : splitLines(output)) {
    const std::string_view severity = before(line, ": ");
    if (contains(line, "aborted due to errors")) break;
    if (contains(severity, "error") || contains(severity, "fatal")) {
      addOnce(errors, ptxasError(line, lines));
    }
  }
  if (errors.empty()) {
    addOnce(errors, {.code = Code::CompileError,
                     .message = msg("compile.failed", {{"tool", "ptxas"}}),
                     .details = {Message::plain(firstLines(output, 1))}});
  }
  return errors;
}

std::vector<Finding> readNvlinkOutput(std::string_view output, std::span<const std::string> cubins,
                                      std::span<const std::string> ptx, const SourceMap& map) {
  std::vector<Finding> errors;
  for (const std::string_view line : splitLines(output)) {
    if (!contains(before(line, ": "), "error")) continue;
    const std::string_view symbol = before(after(line, "'"), "'");
    auto file = static_cast<std::size_t>(
        std::ranges::find(cubins, before(after(line, "' in '"), "'")) - cubins.begin());
    if (file == cubins.size()) {
      const auto hasIt = [&](const std::string& text) { return hasWord(text, symbol); };
      file = (std::ranges::find_if(ptx, hasIt) - ptx.begin()) % ptx.size();
    }
    addOnce(errors, ptxasError(line, PtxLines(ptx[file], map)));
  }
  if (errors.empty()) throw Error("nvlink failed:\n" + firstLines(output, 10));
  return errors;
}

std::vector<Finding> readLinkerOutput(std::string_view output, const SourceMap& map,
                                      std::string_view harnessObject) {
  std::vector<Finding> errors;
  bool inHarness = false;
  for (const std::string_view line : splitLines(output)) {
    if (errors.size() == kMaxErrors) break;
    if (contains(line, ": in function `")) {
      inHarness = !harnessObject.empty() && contains(line, harnessObject);
    } else if (contains(line, "undefined reference to `")) {
      const SourceLine where = linkerLine(line, map);
      addOnce(errors, undefinedName(before(after(line, "to `"), "'"), where, inHarness && !where));
    } else if (contains(line, "multiple definition of `")) {
      addOnce(errors, {.code = Code::CompileError,
                       .message = msg("compile.defined-twice",
                                      {{"name", firstLines(before(after(line, "of `"), "'"), 1)}}),
                       .where = linkerLine(line, map)});
    }
  }
  if (errors.empty()) throw Error("the linker failed:\n" + firstLines(output, 10));
  return errors;
}

}  // namespace gridstride::toolchain
