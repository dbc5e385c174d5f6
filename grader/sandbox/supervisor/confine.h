#pragma once

#include <string>
#include <vector>

#include "sandbox/orders.h"

// The steps that a child takes on itself, between fork and exec. Each throws Error.
namespace gridstride::sandbox {

void confine(const Orders& orders);

struct Grant {
  enum class Access { Read, Write, Create };  // each includes those before it
  std::string path;
  Access access = Access::Read;
};

// Everything that the child may open. Only paths that exist are listed.
std::vector<Grant> grantsFor(const Orders& orders);

// Two ways to deny every other file.
void restrictWithLandlock(const std::vector<Grant>& grants, int version);
void restrictWithNamespaces(const std::vector<Grant>& grants);

void filterSystemCalls(Role role);

}  // namespace gridstride::sandbox
