#pragma once

#include <string>
#include <vector>

#include "run/run.h"

namespace gridstride::run {

// What the user should know of a finished run, though it is no mistake: what its times mean, what
// was not checked, and calls that failed.
std::vector<std::string> notesOn(const runtime::Session& session,
                                 const runtime::SessionOptions& options, const Request& request);

}  // namespace gridstride::run
