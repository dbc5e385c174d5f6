#pragma once

#include <memory>

#include "exchange/exchange.h"
#include "gridstride/launch.h"
#include "sim/device.h"

namespace gridstride::cases {

class Case;

// One case's device. Findings go to the case.
class Launcher {
 public:
  virtual ~Launcher() = default;

  // Leaves the results in the call's buffers. Only the simulator counts.
  virtual Profile launch(const KernelCall& call, bool count) = 0;

  // The median milliseconds of all the launches so far, repeated. Only a GPU can.
  virtual double timeAgain() = 0;
};

std::unique_ptr<Launcher> makeSimLauncher(Case& owner);
std::unique_ptr<Launcher> makeGpuLauncher(Case& owner);

// The kernel that the call means. If there is none, or the hardware would refuse to launch it so,
// the case ends with a finding.
const sim::Kernel& findKernel(Case& owner, const sim::Program& program, const KernelCall& call);

// "The launch <<<4, 256>>> starts 1024 threads for n = 1000."
std::string describeLaunch(const sim::LaunchShape& shape, const std::vector<Argument>& arguments);

Profile profileOf(const std::string& name, const sim::Kernel& kernel, const sim::LaunchShape& shape,
                  const sim::LaunchResult& result);

}  // namespace gridstride::cases
