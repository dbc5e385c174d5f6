#pragma once

#include <map>
#include <memory>
#include <optional>

#include "device/launch.h"

namespace gridstride::device {
class WorkTally;
}

namespace gridstride::device::quick {

class Backup;

// Most launches have no mistake, and to prove that is far less work than to explain one. So a
// launch is first tried here: optimised, on all cores, with checks that are stricter than the
// engine's and keep nothing for a report. At the first doubt it is undone, and left to the engine.
class QuickRuns {
 public:
  QuickRuns();
  ~QuickRuns();

  // What the engine would give for a launch with no finding and no caution. Nothing, and memory as
  // it was, unless it is proved to be one.
  std::optional<LaunchResult> run(const Kernel& kernel, const Launch& launch, WorkTally& tally);

 private:
  struct Prepared;

  std::optional<LaunchResult> runPrepared(Prepared& prepared, const Kernel& kernel,
                                          const Launch& launch, WorkTally& tally);

  std::map<std::pair<const Program*, const ptx::Function*>, std::unique_ptr<Prepared>> prepared_;
  std::unique_ptr<Backup> backup_;
};

}  // namespace gridstride::device::quick
