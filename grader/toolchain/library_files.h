#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/toolkit.h"

// What a program needs in order to use cuBLAS, cuRAND or cuFFT. None of it is there before that.
namespace gridstride::toolchain {

// The header of theirs that a compiler's output says does not exist. Empty if none.
std::string_view absentLibraryHeader(std::string_view output);

// After a compiler could not open the header. True if it is one of those libraries' and has now
// been fetched. Throws Error, saying how to get it, if it is theirs and cannot be had.
bool fetchLibraryHeader(const Toolkit& toolkit, std::string_view header);

// The linker's further arguments for the calls that its output names as undefined: our stand-ins
// for the simulator, and NVIDIA's own libraries for a GPU. None for a library that is forbidden.
std::vector<std::string> librariesCalled(const Toolkit& toolkit, std::string_view linkerOutput,
                                         std::span<const std::string> forbidden, bool forSimulator);

// Gets beforehand what a source like this one would wait for, going by the headers that it names.
void prepareLibraries(const Toolkit& toolkit, std::string_view source);

// Whether an argument such as -lcublas is left to librariesCalled.
bool isLinkedWhenCalled(std::string_view argument);

}  // namespace gridstride::toolchain
