#pragma once

#include <cstdint>

// The kernel's interface, which the headers of older distributions and of conda-forge lack.
namespace gridstride::sandbox::landlock {

// System calls; the numbers are the same on x86-64 and Arm.
inline constexpr long kCreateRuleset = 444;
inline constexpr long kAddRule = 445;
inline constexpr long kRestrictSelf = 446;

inline constexpr int kAskVersion = 1;
inline constexpr int kRulePathBeneath = 1;

inline constexpr std::uint64_t kExecute = 1 << 0;
inline constexpr std::uint64_t kWriteFile = 1 << 1;
inline constexpr std::uint64_t kReadFile = 1 << 2;
inline constexpr std::uint64_t kReadDir = 1 << 3;
inline constexpr std::uint64_t kRemoveDir = 1 << 4;
inline constexpr std::uint64_t kRemoveFile = 1 << 5;
inline constexpr std::uint64_t kMakeDir = 1 << 7;
inline constexpr std::uint64_t kMakeFile = 1 << 8;
inline constexpr std::uint64_t kAllOfVersion1 = (1 << 13) - 1;
inline constexpr std::uint64_t kTruncate = 1 << 14;  // from version 3

struct RulesetAttributes {
  std::uint64_t handledAccess;
};

struct [[gnu::packed]] PathBeneath {
  std::uint64_t allowedAccess;
  std::int32_t parent;
};

}  // namespace gridstride::sandbox::landlock
