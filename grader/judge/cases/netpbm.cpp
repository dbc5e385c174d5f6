#include "judge/cases/netpbm.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <string>

#include "base/error.h"
#include "base/files.h"

namespace gridstride::cases {
namespace {

constexpr std::string_view kHeaderSpaces = " \t\r\n\v\f";
constexpr int kLargest = 255;

// Takes the next number from the front, past spaces and comments; -1 if there is none.
int takeNumber(std::string_view& text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(kHeaderSpaces), text.size()));
    if (!text.starts_with('#')) break;
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
  int number = -1;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  text.remove_prefix(end - text.data());
  return number;
}

}  // namespace

std::size_t samplesOf(const Image& image) {
  return static_cast<std::size_t>(image.width) * image.height * image.channels;
}

std::optional<Image> decodeImage(std::string_view bytes) {
  const std::string_view magic = bytes.substr(0, 2);
  const bool isPlain = magic == "P2" || magic == "P3";
  if (!isPlain && magic != "P5" && magic != "P6") return std::nullopt;
  bytes.remove_prefix(magic.size());
  Image image{.width = takeNumber(bytes),
              .height = takeNumber(bytes),
              .channels = magic == "P3" || magic == "P6" ? 3 : 1};
  if (image.width < 0 || image.height < 0 || takeNumber(bytes) != kLargest) return std::nullopt;

  if (isPlain) {
    for (int value = takeNumber(bytes); value >= 0; value = takeNumber(bytes)) {
      if (value > kLargest) return std::nullopt;
      image.pixels.push_back(static_cast<unsigned char>(value));
    }
    return image;
  }
  if (bytes.empty() || kHeaderSpaces.find(bytes.front()) == std::string_view::npos)
    return std::nullopt;
  bytes.remove_prefix(1);
  // Viewers pass over a line end after the last pixel.
  if (bytes.size() == samplesOf(image) + 1 && bytes.ends_with('\n')) bytes.remove_suffix(1);
  image.pixels.assign(bytes.begin(), bytes.end());
  return image;
}

std::string readData(const std::string& path) { return readFile(path); }

Image readImage(const std::string& path) {
  const std::optional<Image> image = decodeImage(readData(path));
  if (!image || image->pixels.size() != samplesOf(*image)) {
    throw Error(path + " is not a whole PGM or PPM file whose largest value is 255");
  }
  return *image;
}

std::string encodeImage(const Image& image) {
  if ((image.channels != 1 && image.channels != 3) || image.pixels.size() != samplesOf(image)) {
    throw Error("an image has 1 or 3 channels, and width * height * channels bytes");
  }
  return fmt::format("P{}\n{} {}\n{}\n", image.channels == 1 ? 5 : 6, image.width, image.height,
                     kLargest) +
         std::string(image.pixels.begin(), image.pixels.end());
}

}  // namespace gridstride::cases
