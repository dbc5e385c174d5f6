#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gridstride {

// SHA-256, as 64 hexadecimal digits.
std::string sha256(std::string_view bytes);

// The first 64 bits of that.
std::uint64_t seedFrom(std::string_view bytes);

// Tells whether bytes are the same, about as fast as they can be read. It is GMAC under a random
// key, so it means something only within this process. Two different gigabytes, however chosen,
// have the same one with a chance below 2^-100.
using Fingerprint = std::array<unsigned char, 16>;
Fingerprint fingerprint(std::span<const std::byte> bytes);

}  // namespace gridstride
