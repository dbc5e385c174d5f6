#pragma once

#include <deque>
#include <string>
#include <vector>

#include "sandbox/process.h"

namespace gridstride::toolchain {

// A second compile of a build's host code, with CompileOptions::twinFlags. It goes on in the
// background, since it may never be wanted, and ends with this object.
class Twin {
 public:
  void add(sandbox::Command compiler, std::string object);

  // Waits for them. Empty if one failed, or took longer than it is likely to save.
  std::vector<std::string> objects();

 private:
  std::vector<sandbox::Command> commands_;
  std::deque<sandbox::Process> running_;
  std::vector<std::string> objects_;
};

}  // namespace gridstride::toolchain
