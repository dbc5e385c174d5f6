#pragma once

#include <string>

namespace gridstride {

// Call it before using what a CMake target makes, if bin/grader leaves that target out of its first
// build. Under bin/grader it has the target built, with progress on standard error, and throws
// Error if that fails. Elsewhere it does nothing: an installation has everything. Safe from many
// threads and processes.
void requireBuilt(const std::string& target);

}  // namespace gridstride
