#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>

// A child in a changed root works on a copy of its scratch folder. Each function throws on failure.
namespace gridstride::sandbox {

// Adds what `copy` lacks of `real`, as the user's own.
void lendScratch(const std::filesystem::path& real, const std::filesystem::path& copy, uid_t user);

// Moves the files that a child made or changed into `real`, up to `room` bytes. It must have ended.
void returnScratch(const std::filesystem::path& copy, const std::filesystem::path& real,
                   std::uint64_t& room);

}  // namespace gridstride::sandbox
