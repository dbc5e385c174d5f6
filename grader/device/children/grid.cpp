#include "device/children/grid.h"

#include <string>
#include <utility>

#include "base/names.h"

namespace gridstride::device {

Message Grid::name() const {
  return Message::plain(call.empty() ? functionName(kernel->function->name) + shape.toString()
                                     : std::string(call));
}

// Chains of launches can be thousands long, so each search shortens the way for the next.
const Grid& outermostComplete(const Grid& grid) {
  const auto above = [](const Grid* it) {
    return it->completeAncestor != nullptr ? it->completeAncestor : it->parent;
  };
  const Grid* top = &grid;
  while (above(top) != nullptr && above(top)->complete) top = above(top);
  for (const Grid* it = &grid; it != top;) {
    const Grid* next = above(it);
    it->completeAncestor = top;
    it = next;
  }
  return *top;
}

}  // namespace gridstride::device
