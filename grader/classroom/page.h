#pragma once

#include <span>
#include <string>

#include "classroom/marks.h"
#include "classroom/summary.h"

namespace gridstride::classroom {

// The instructor's page: one file, with no script, that loads nothing.
std::string classPage(const Plan& plan, std::span<const Marks> table, const Summary& summary,
                      const Store& store);

}  // namespace gridstride::classroom
