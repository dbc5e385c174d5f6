#pragma once

#include <variant>

#include "cases/buffer_state.h"
#include "cases/case.h"
#include "cases/signature.h"
#include "gridstride/host.h"
#include "runtime/session.h"

namespace gridstride::cases {

struct HostRun::Record {
  Record(runtime::SessionOptions options, bool optimised)
      : session(std::move(options)), optimised(optimised) {}

  runtime::Session session;
  bool optimised;
};

// One worker, for one call of a host function.
class HostCall {
 public:
  HostCall(Case& owner, const CallOptions& options);

  // Ends the case if the function is missing, or the worker did not survive loading.
  runtime::HostFunction find(const Signature& wanted);

  // Leaves the results in the arguments' buffers. Only a changed input is added to the case.
  HostRun run(const runtime::HostFunction& function, const std::vector<Argument>& arguments);

 private:
  using Placed = std::variant<runtime::HostBuffer, runtime::DeviceBuffer>;

  runtime::SessionOptions sessionOptions();
  std::uint64_t place(BufferState& buffer);
  void collect(const Argument::Pointer& pointer);
  void followCopies(BufferState& buffer);

  Case& case_;
  const CallOptions& options_;
  Writers writers_;
  Readers readers_;
  std::shared_ptr<HostRun::Record> record_;
  std::map<const BufferState*, Placed> placed_;
};

// "addOnGpu was called for n = 1000."; empty if no scalar is named.
std::string describeCall(const std::string& function, const std::vector<Argument>& arguments);

}  // namespace gridstride::cases
