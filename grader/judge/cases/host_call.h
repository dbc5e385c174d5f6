#pragma once

#include <variant>

#include "cuda/session.h"
#include "gridstride/host.h"
#include "judge/cases/device_buffers.h"
#include "judge/cases/signature.h"
#include "judge/cases/touched_pieces.h"

namespace gridstride::cases {

struct HostRun::Record {
  Record(cuda::SessionOptions options, bool optimised)
      : session(std::move(options)), optimised(optimised) {}

  cuda::Session session;
  bool optimised;
  std::uint64_t deviceBytes = 0, hostBytes = 0;  // of the case's buffers
};

// One worker, for one call of a host function.
class HostCall {
 public:
  // `adjust` has the last word on the session's options.
  HostCall(Case& owner, const CallOptions& options,
           const std::function<void(cuda::SessionOptions&)>& adjust = {});

  // Ends the case if the function is missing, or the worker did not survive loading.
  cuda::HostFunction find(const Signature& wanted);

  // Leaves the results in the arguments' buffers. Only a changed input is added to the case.
  HostRun run(const cuda::HostFunction& function, const std::vector<Argument>& arguments);

  // `words` begins with the program's name. Nothing is added to the case.
  HostRun runMain(const std::vector<std::string>& words);

 private:
  using Placed = std::variant<cuda::HostBuffer, cuda::DeviceBuffer>;

  struct AccessHook : device::Observer {
    void onAccess(const device::Access& access) override;
    bool follows(const device::LaunchShape& /*child*/) override { return true; }
    std::function<void(const KernelAccess&)> hook;
  };

  cuda::SessionOptions sessionOptions();
  std::uint64_t place(const std::shared_ptr<BufferState>& buffer);
  void collect(const Argument::Pointer& pointer);
  HostRun conclude(const cuda::HostFunction& function, const cuda::Ending& ending);

  Case& case_;
  const CallOptions& options_;
  DeviceBuffers buffers_;
  AccessHook accessHook_;
  TouchedPieces touched_;
  std::shared_ptr<HostRun::Record> record_;
  std::map<const BufferState*, Placed> placed_;
};

// On a GPU, skips the case if the options ask for what only the simulator can do.
void skipUnlessHonoured(Case& owner, const CallOptions& options);

// "addOnGpu was called for n = 1000."; empty if no scalar is named.
Message describeCall(const std::string& function, const std::vector<Argument>& arguments);

}  // namespace gridstride::cases
