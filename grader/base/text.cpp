#include "base/text.h"

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <numeric>

namespace gridstride {
namespace {

std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

// Takes the first character off the text. It is negative for bytes that are not UTF-8.
UChar32 takeCharacter(std::string_view& text) {
  std::size_t length = 0;
  UChar32 code = 0;
  U8_NEXT(text.data(), length, text.size(), code);
  text.remove_prefix(length);
  return code;
}

bool isHarmless(UChar32 code) {
  if (code == '\n' || code == '\t') return true;
  const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
  const bool bidi = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return !control && !bidi && code != 0xfffe && code != 0xffff;
}

int columnsOf(UChar32 code) {
  if (code < 0x300) return 1;
  if ((U_GET_GC_MASK(code) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return 0;
  const int width = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

}  // namespace

std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

std::vector<std::string_view> splitLines(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.push_back(line);
  }
  return lines;
}

std::vector<std::string_view> splitAt(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (;;) {
    const std::size_t end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::optional<std::string> closestMatch(std::string_view typed,
                                        std::span<const std::string> choices) {
  std::optional<std::string> best;
  std::size_t least = std::max<std::size_t>(2, typed.size() / 3) + 1;
  for (const std::string& choice : choices) {
    const std::size_t distance = editDistance(lowerCase(typed), lowerCase(choice));
    if (distance < least) {
      least = distance;
      best = choice;
    }
  }
  return best;
}

std::string printable(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const std::string_view rest = bytes;
    const bool harmless = isHarmless(takeCharacter(bytes));
    for (const char byte : rest.substr(0, rest.size() - bytes.size())) {
      harmless ? text += byte : text += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
  }
  return text;
}

std::string_view wholeCharacters(std::string_view text, std::size_t mostBytes) {
  std::size_t length = std::min(text.size(), mostBytes);
  U8_TRUNCATE_IF_INCOMPLETE(text.data(), 0U, length);
  return text.substr(0, length);
}

std::size_t displayWidth(std::string_view text) {
  std::size_t width = 0;
  for (bool inEscape = false; !text.empty();) {
    const UChar32 code = takeCharacter(text);
    if (inEscape || code == '\x1b') {
      inEscape = code != 'm';
    } else {
      width += columnsOf(code);
    }
  }
  return width;
}

std::string escapeHtml(std::string_view bytes) {
  std::string html;
  for (const char letter : printable(bytes)) {
    switch (letter) {
      case '&': html += "&amp;"; break;
      case '<': html += "&lt;"; break;
      case '>': html += "&gt;"; break;
      case '"': html += "&quot;"; break;
      case '\'': html += "&#39;"; break;
      default: html += letter;
    }
  }
  return html;
}

}  // namespace gridstride
