#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "judge/course/course.h"

// The words of course.yaml. A test holds course.schema.json and the docs to these lists.
namespace gridstride::course {

using Keys = std::vector<std::string>;

inline const Keys kCourseKeys = {"format",  "title",   "seed",       "private_seed",
                                 "handout", "lessons", "flags",      "arch",
                                 "limits",  "headers", "case_files", "forbidden"};
inline const Keys kLessonKeys = {"name",      "title",         "part",      "kind",        "build",
                                 "needs_gpu", "text",          "exercise",  "solution",    "cases",
                                 "harness",   "private_cases", "headers",   "case_files",  "flags",
                                 "arch",      "limits",        "points",    "hints",       "quiz",
                                 "closing",   "files",         "forbidden", "reference_ms"};
inline const Keys kLimitKeys = {"instructions", "seconds",    "compile_seconds",
                                "memory_mib",   "output_kib", "file_kib"};
inline const Keys kGroupKeys = {"name",  "points",  "cases",   "findings",
                                "needs", "private", "by_hand", "speed"};
inline const Keys kSpeedKeys = {"from", "to"};
inline const Keys kQuestionKeys = {"question", "options"};
inline const Keys kOptionKeys = {"text", "why", "correct"};

// In the order of kLimitKeys.
inline constexpr std::array kLimitMembers = {&Limits::instructions,   &Limits::seconds,
                                             &Limits::compileSeconds, &Limits::memoryMib,
                                             &Limits::outputKib,      &Limits::fileKib};

// In the order of Kind and Build.
inline const Keys kKinds = {"kernel", "host", "program"};
inline const Keys kBuilds = {"debug", "optimized", "both"};

// What `forbidden` may name; toolchain/libraries.cpp knows how each is recognised.
inline const Keys kLibraries = {"thrust", "cub",      "libcu++",  "cooperative_groups",
                                "wmma",   "cublas",   "cudnn",    "cufft",
                                "curand", "cusolver", "cusparse", "npp"};

// Every finding's code.
Keys findingCodes();

// Why a lesson cannot have this name; empty if it can.
std::string objectionToName(std::string_view name);

}  // namespace gridstride::course
