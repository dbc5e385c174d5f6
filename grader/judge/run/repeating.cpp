#include "judge/run/repeating.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <regex>
#include <utility>

#include "toolchain/object_strings.h"

namespace gridstride::run {
namespace {

bool mayReadInput(std::string_view object) {
  static const std::regex kReader(
      "stdin|_ZSt[34]w?cin|(__isoc\\d+_)?v?w?scanf|getw?char(_unlocked)?|(__)?(gets|read)(_chk)?|"
      "readv|readline|fdopen|dup[23]?|syscall");
  const auto reads = [](const std::string& name) { return std::regex_match(name, kReader); };
  return std::ranges::any_of(toolchain::importsOf(object), reads) ||
         std::ranges::any_of(std::array{"/dev/stdin", "/fd/0"},
                             [&](const char* name) { return object.find(name) != object.npos; });
}

// All that is in a pipe, if its writer has finished.
std::optional<std::string> finishedInput() {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, 0) != 1 || (input.revents & POLLHUP) == 0) return {};
  std::string text;
  std::array<char, 1 << 16> buffer;
  for (ssize_t got = 0; (got = read(STDIN_FILENO, buffer.data(), buffer.size())) > 0;) {
    text.append(buffer.data(), got);
  }
  return text;
}

}  // namespace

RepeatedInput::RepeatedInput(bool inheritStdin, std::string_view object) {
  if (!inheritStdin) return;
  if (isatty(STDIN_FILENO) == 0) start_ = lseek(STDIN_FILENO, 0, SEEK_CUR);
  if (start_ >= 0 || !mayReadInput(object)) return;
  text_ = finishedInput();
  possible_ = text_.has_value();
}

void RepeatedInput::giveTo(cuda::SessionOptions& options) const {
  if (start_ >= 0) lseek(STDIN_FILENO, start_, SEEK_SET);
  if (!text_) return;
  options.inheritStdin = false;
  options.input = *text_;
}

RepeatedOutput::RepeatedOutput(std::string output, std::string errorOutput)
    : shown_{std::move(output), std::move(errorOutput)} {}

std::string_view RepeatedOutput::unseen(int stream, std::string_view bytes) {
  const std::string& shown = shown_.at(stream - 1);
  std::size_t& at = passed_.at(stream - 1);
  while (at < shown.size() && !bytes.empty()) {
    const char before = shown[at], now = bytes.front();
    differs_ |= before != now;
    // The shorter line waits for the end of the other.
    if (before != '\n' || now == '\n') ++at;
    if (now != '\n' || before == '\n') bytes.remove_prefix(1);
  }
  return bytes;
}

}  // namespace gridstride::run
