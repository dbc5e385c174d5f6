#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sandbox/orders.h"

// The steps that a child takes on itself, between fork and exec. Each throws Error.
namespace gridstride::sandbox {

class ChangedRoot;

// `root` is null unless that is the barrier.
void confine(const Orders& orders, const ChangedRoot* root);

// The child is killed when its supervisor dies.
void tieToSupervisor();

// The first 32, as bits.
std::uint32_t permittedCapabilities();

struct Grant {
  enum class Access { Read, Write, Create };  // each includes those before it
  std::string path;
  Access access = Access::Read;
  bool usersOwn = false;  // not the system's or a tool's
};

// Everything that the child may open. Only paths that exist are listed.
std::vector<Grant> grantsFor(const Orders& orders);

// With ChangedRoot, the three ways to deny every other file.
void restrictWithLandlock(const std::vector<Grant>& grants, int version);
void restrictWithNamespaces(const std::vector<Grant>& grants);

void filterSystemCalls(Role role);

}  // namespace gridstride::sandbox
