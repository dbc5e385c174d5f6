// Reading what a program has printed and written.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <utility>

#include "base/files.h"
#include "base/text.h"
#include "judge/cases/buffer_state.h"
#include "judge/cases/case.h"
#include "judge/cases/netpbm.h"
#include "judge/cases/program_folder.h"

namespace gridstride::cases {
namespace {

constexpr std::size_t kLongestExcerpt = 60;
constexpr std::string_view kSpaces = " \t\r\n\v\f", kSeparators = " \t\r\n\v\f,";

Finding wrong(const ProgramRun& run, Message message, Message advice = {}) {
  return {.code = Code::WrongResult,
          .message = std::move(message),
          .details = {run.folder->command},
          .advice = std::move(advice)};
}

std::string_view excerpt(std::string_view text) { return wholeCharacters(text, kLongestExcerpt); }

std::vector<std::string_view> wordsOf(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t end = 0, at = 0; (at = text.find_first_not_of(separators, end)) != text.npos;) {
    end = text.find_first_of(separators, at);
    words.push_back(text.substr(at, end - at));
  }
  return words;
}

// Nothing unless the whole word is one.
std::optional<double> numberIn(std::string_view word) {
  const std::string text(word);
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  return !text.empty() && end == text.c_str() + text.size() ? std::optional(number) : std::nullopt;
}

bool sameWord(std::string_view actual, std::string_view expected, Within within) {
  if (actual == expected) return true;
  // A long double holds every 64-bit whole number, so two of those that differ never round alike.
  if (!numberIn(actual) || !numberIn(expected)) return false;
  const long double is = std::strtold(std::string(actual).c_str(), nullptr);
  const long double should = std::strtold(std::string(expected).c_str(), nullptr);
  return std::abs(is - should) <= within.absolute + within.relative * std::abs(should);
}

Message shapeOf(const Image& image) {
  return msg("program.image-shape",
             {{"width", image.width}, {"height", image.height}, {"colour", image.channels == 3}});
}

}  // namespace

// This process is not confined, so a link of the program's making must not be followed.
bool ProgramRun::hasFile(const std::string& name) const {
  std::error_code problem;
  const fs::path path = (fs::canonical(folder->scratch.path()) / name).lexically_normal();
  return fs::canonical(path, problem) == path && fs::is_regular_file(path, problem) &&
         std::ifstream(path);
}

std::string ProgramRun::file(const std::string& name) const {
  if (hasFile(name)) return readFile(folder->scratch / name);
  Case::current().endWith(
      wrong(*this, msg("program.no-file", {{"file", name}}), msg("program.no-file.advice")));
}

std::string ProgramRun::fileOfSize(const std::string& name, std::size_t bytes) const {
  std::string contents = file(name);
  if (contents.size() == bytes) return contents;
  Case::current().endWith(
      wrong(*this, msg("program.file-size",
                       {{"file", name}, {"actual", contents.size()}, {"expected", bytes}})));
}

void ProgramRun::describe(const AnyBuffer& buffer) const { buffer.state()->run = folder->command; }

Buffer<const unsigned char> ProgramRun::pixels(const std::string& name, const Image& like) const {
  const std::optional<Image> image = decodeImage(file(name));
  Message problem;
  if (!image) {
    problem = msg("program.no-image", {{"file", name}});
  } else if (shapeOf(*image) != shapeOf(like)) {
    problem = msg("program.other-image",
                  {{"file", name}, {"actual", shapeOf(*image)}, {"expected", shapeOf(like)}});
  } else if (image->pixels.size() != samplesOf(like)) {
    problem =
        msg("program.count",
            {{"file", name}, {"actual", image->pixels.size()}, {"expected", samplesOf(like)}});
  } else {
    const std::size_t columns = static_cast<std::size_t>(like.width) * like.channels;
    return described(input(name, image->pixels).withColumns(columns));
  }
  Case::current().endWith(wrong(*this, problem));
}

Buffer<const double> ProgramRun::numbers(const std::string& name, std::size_t count) const {
  const std::string text = file(name);
  std::vector<double> read;
  for (const std::string_view word : wordsOf(text, kSeparators)) {
    const std::optional<double> number = numberIn(word);
    if (!number) {
      Case::current().endWith(
          wrong(*this, msg("program.no-number", {{"file", name}, {"word", excerpt(word)}})));
    }
    read.push_back(*number);
  }
  if (read.size() == count) return described(input(name, read));
  Case::current().endWith(wrong(
      *this, msg("program.count", {{"file", name}, {"actual", read.size()}, {"expected", count}})));
}

double ProgramRun::printed(const std::string& label) const {
  const std::string text = lowerCase(standardOutput), wanted = lowerCase(label);
  for (std::size_t at = 0; (at = text.find(wanted, at)) != text.npos; ++at) {
    const char* start = text.c_str() + at + wanted.size();
    char* end = nullptr;
    const double number = std::strtod(start, &end);
    if (end != start) return number;
  }
  Case::current().endWith(wrong(*this, msg("program.not-printed", {{"label", label}})));
}

void expectOutput(const ProgramRun& run, const std::string& expected, Within within) {
  const std::string_view output = run.standardOutput;
  const auto is = wordsOf(output, kSpaces), should = wordsOf(expected, kSpaces);
  const auto [actual, wanted] = std::ranges::mismatch(
      is, should, [&](std::string_view a, std::string_view b) { return sameWord(a, b, within); });
  if (actual == is.end() && wanted == should.end()) return;
  if (actual == is.end()) {
    return Case::current().add(
        wrong(run, msg("program.output-ends", {{"expected", excerpt(*wanted)}})));
  }
  const auto line = std::ranges::count(output.substr(0, actual->data() - output.data()), '\n') + 1;
  const bool isExtra = wanted == should.end();
  Case::current().add(
      wrong(run, msg("program.output", {{"line", line},
                                        {"actual", excerpt(*actual)},
                                        {"isExtra", isExtra},
                                        {"expected", isExtra ? "" : excerpt(*wanted)}})));
}

}  // namespace gridstride::cases
