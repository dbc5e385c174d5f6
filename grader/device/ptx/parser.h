#pragma once

#include <string_view>

#include "device/ptx/module.h"

namespace gridstride::ptx {

// Parses any text in time and memory that are in proportion to it. Throws Error, showing the PTX
// line and a caret. Opcodes are not checked, so an unknown one matters only if it is reached.
// The PTX of several files, one after another, is linked into one module.
Module parse(std::string_view text);

}  // namespace gridstride::ptx
