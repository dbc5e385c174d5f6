#include "sim/checks/journal.h"

namespace gridstride::sim {

std::vector<Finding> Journal::findings() const {
  Findings distinct;
  for (const Finding& finding : findings_) {
    if (withdrawn_.contains(&finding)) continue;
    Finding placed = finding;
    if (!placed.where) placed.where = launch_.where;
    std::erase_if(placed.related, [](const RelatedLine& line) { return !line.where; });
    distinct.add(std::move(placed));
  }
  return distinct.all();
}

}  // namespace gridstride::sim
