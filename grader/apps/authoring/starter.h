#pragma once

#include "apps/authoring/inventory.h"

namespace gridstride::authoring {

// What lets a copy of `course` start on a machine that has no grader: a README, bin/grader with the
// grader's sources, the dev container and the notebook. A handout passes on those that it has, as
// its instructor may have added to them, and its grader may be newer than this one.
Files starterFiles(const course::Course& course);

}  // namespace gridstride::authoring
