#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gridstride {

// For instructors' text, which is not in the catalogue: "1 file", "23 files".
// Give `plural` where it is not the noun with an s.
std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural = {});

// The lines of a text, without their LF or CRLF and without a leading byte-order mark.
std::vector<std::string_view> splitLines(std::string_view text);

// Empty pieces are kept.
std::vector<std::string_view> splitAt(std::string_view text, char separator);

std::string_view trim(std::string_view text);

// Lowers the ASCII letters and leaves every other byte alone.
std::string lowerCase(std::string_view text);

// The choice that `typed` is most likely a misspelling of, if any is close.
std::optional<std::string> closestMatch(std::string_view typed,
                                        std::span<const std::string> choices);

// Untrusted bytes as valid UTF-8 that cannot steer a terminal: control characters other than LF and
// tab, bidirectional overrides and invalid bytes become visible escapes such as \x1b.
std::string printable(std::string_view bytes);

// The longest start of UTF-8 text that has at most so many bytes and ends with a whole character.
std::string_view wholeCharacters(std::string_view text, std::size_t mostBytes = SIZE_MAX);

// The columns that text takes on a terminal. Colours and combining marks take none, and East Asian
// wide characters take two.
std::size_t displayWidth(std::string_view text);

// Text that stays text inside an HTML element or a quoted attribute.
std::string escapeHtml(std::string_view bytes);

}  // namespace gridstride
