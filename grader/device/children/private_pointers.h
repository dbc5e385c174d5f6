#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "device/children/grid.h"

namespace gridstride::device {

// `invalid-launch`: a child is given the address of its parent's local or shared memory, as an
// argument or through global memory.
class PrivatePointers final : public Observer {
 public:
  PrivatePointers(const Program& program, std::vector<Finding>& findings)
      : program_(program), findings_(findings) {}

  void begin(const Grid& grid) { running_ = &grid; }
  void end();
  void checkArguments(const Grid& child);

  void onAccess(const Access& access) override;
  bool acceptsSummary(std::span<const Reached> /*reached*/) const override {
    return stored_.empty();
  }

 private:
  struct Stored {
    const Site* site;
    Address pointer;
  };

  std::optional<std::string> privateVariableAt(Address address) const;
  void noteStore(const Access& access, int lane);
  void checkLoad(const Access& access, int lane);

  const Program& program_;
  std::vector<Finding>& findings_;
  const Grid* running_ = nullptr;
  std::set<const Site*> reported_;
  std::map<std::pair<const Allocation*, std::uint64_t>, const Site*> suspects_;
  std::map<Address, Stored> stored_;  // by where it is kept
};

}  // namespace gridstride::device
