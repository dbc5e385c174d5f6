#pragma once

#include <vector>

#include "base/files.h"

namespace gridstride::cli {

// The shared headers of the course that the first file is in, or else the present folder. For a
// lesson's own file they are that lesson's, as in grading. For any other they are all lessons',
// less those that the user has beside it. None if there is no course, or it does not load.
std::vector<fs::path> courseHeadersFor(const std::vector<fs::path>& files);

}  // namespace gridstride::cli
