#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "toolchain/source.h"

// What the tools print, as findings on the student's lines.
namespace gridstride::toolchain {

inline constexpr std::size_t kMaxErrors = 5;

// Keeps one finding of a code for each line, and so many in all.
void addOnce(std::vector<Finding>& findings, Finding finding, std::size_t most = kMaxErrors);

struct Diagnostics {
  std::vector<Finding> errors;
  std::vector<Finding> evidence;
  std::vector<Finding> warnings;         // as cautions; those about unused names come last
  std::filesystem::path unopenedHeader;  // as the user would name it
};

// The output of nvcc, which includes that of gcc and the assembler.
Diagnostics readCompilerOutput(std::string_view output, const SourceMap& map,
                               std::span<const std::string> silenced = {});

// See CompileOptions::silenced.
bool isSilenced(std::string_view warning, std::span<const std::string> silenced);

// Never empty: call it when ptxas has refused `ptx`.
std::vector<Finding> readPtxasOutput(std::string_view output, std::string_view ptx,
                                     const SourceMap& map);

// The same for nvlink, which was given these cubins of these texts.
std::vector<Finding> readNvlinkOutput(std::string_view output, std::span<const std::string> cubins,
                                      std::span<const std::string> ptx, const SourceMap& map);

// Throws Error if the fault is not the student's: a library of NVIDIA's is wanted, or the linker
// failed for another reason than a name that is missing or defined twice.
std::vector<Finding> readLinkerOutput(std::string_view output, const SourceMap& map,
                                      std::string_view harnessObject);

// What to think about on meeting this message of a compiler, or what to write in place of what
// CUDA has removed. Empty if there is nothing to add.
Message adviceFor(std::string_view message);

// The same for a warning, by nvcc's number for it.
Message adviceForWarning(int number);

// The first lines of a tool's output, fit to show.
std::string firstLines(std::string_view output, std::size_t count);

}  // namespace gridstride::toolchain
