#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/finding.h"
#include "toolchain/source.h"

// The libraries that a lesson may forbid, and whether the tools met one. Each is named as
// course.yaml names it.
namespace gridstride::toolchain {

// Makes each run of the preprocessor print the tree of the headers that it reads.
inline constexpr const char* kListHeaders = "-Xcompiler=-H";

// Takes that tree out of nvcc's output. A header counts only if one of the student's own files
// brought it in: the toolkit's headers include one another, and the course's may include any.
std::optional<Finding> takeForbiddenHeader(std::string& output, std::string_view sourceFile,
                                           std::span<const std::string> forbidden,
                                           const SourceMap& map);

// For a header that the toolkit lacks.
std::optional<Finding> forbiddenHeader(std::string_view header,
                                       std::span<const std::string> forbidden);

// From the linker's output: a function that was declared without its header.
std::optional<Finding> forbiddenCall(std::string_view output,
                                     std::span<const std::string> forbidden);

}  // namespace gridstride::toolchain
