#pragma once

#include <string>

#include "apps/authoring/inventory.h"

// The grader's own sources, for a machine that has to build it.
namespace gridstride::authoring {

// All that bin/grader needs to build the grader, with its manual and its dev container.
Files graderSources();

// A .tar.gz. The same files give the same bytes.
std::string packed(const Files& files);

}  // namespace gridstride::authoring
