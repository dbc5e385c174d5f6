#include "toolchain/twin.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/cores.h"

namespace gridstride::toolchain {

void Twin::add(sandbox::Command compiler, std::string object) {
  // Ten times what a textbook program takes. One that is made of Thrust can take far longer.
  compiler.limits.cpuTime = std::chrono::seconds(8);
  commands_.push_back(std::move(compiler));
  objects_.push_back(std::move(object));
  if (usableCores() > 1 && running_.empty()) running_.emplace_back(commands_.front());
}

std::vector<std::string> Twin::objects() {
  for (std::size_t i = 0; i < commands_.size(); ++i) {
    while (running_.size() < std::min<std::size_t>(i + usableCores(), commands_.size())) {
      running_.emplace_back(commands_[running_.size()]);
    }
    if (!running_[i].wait().succeeded()) return {};
  }
  return objects_;
}

}  // namespace gridstride::toolchain
