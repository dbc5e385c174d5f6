#pragma once

#include <cctype>
#include <charconv>
#include <string_view>

// For picking apart the messages of tools.
namespace gridstride::toolchain {

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool hasWord(std::string_view text, std::string_view word) {
  const auto inName = [&](std::size_t at) {
    return at < text.size() &&
           (text[at] == '_' || std::isalnum(static_cast<unsigned char>(text[at])) != 0);
  };
  for (std::size_t at = 0; (at = text.find(word, at)) != text.npos; ++at) {
    if (!inName(at - 1) && !inName(at + word.size())) return true;
  }
  return false;
}

// What follows the first `marker`; empty if there is none.
inline std::string_view after(std::string_view text, std::string_view marker) {
  const std::size_t at = text.find(marker);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + marker.size());
}

// What precedes the first `marker`; everything if there is none.
inline std::string_view before(std::string_view text, std::string_view marker) {
  return text.substr(0, text.find(marker));
}

// The number that the text starts with, or 0.
inline int leadingNumber(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace gridstride::toolchain
