#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <span>
#include <utility>

#include "device/observer.h"

namespace gridstride::cases {

// Calls CallOptions::beforeTouch and afterTouch.
class TouchedPieces : public device::Observer {
 public:
  using Hook = std::function<void(std::span<std::byte>)>;

  TouchedPieces(Hook before, Hook after) : before_(std::move(before)), after_(std::move(after)) {}

  bool wanted() const { return before_ || after_; }

  void onAccess(const device::Access& access) override;
  bool follows(const device::LaunchShape& /*child*/) override { return true; }
  void onLaunchEnd() override;

 private:
  using Piece = std::pair<const device::Allocation*, std::uint64_t>;  // and its offset

  Hook before_, after_;
  std::set<Piece> touched_;
};

}  // namespace gridstride::cases
