#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cuda/session.h"
#include "judge/run/build.h"
#include "judge/run/workspace.h"

// The exact build of host code finds and names every mistake, and is tens of times slower than its
// optimised twin, which can only prove that there is none. So a program may have three starts:
//   1. The exact build, for a moment. Most programs end in that time.
//   2. The twin, up to the end or to its first doubt.
//   3. The exact build, to the end.
// Each has the same input and a fresh folder, and no output is shown twice.
namespace gridstride::run {

// One start of a program, which has ended.
struct Start {
  Start(const Request& request, const std::vector<std::string>& strings,
        cuda::SessionOptions given);

  Workspace workspace;
  cuda::SessionOptions options;
  cuda::Session session;
  int status;
  std::vector<Message> notes;
};

// The start that counts. `options` are for the exact build.
std::unique_ptr<Start> runToEnd(const Request& request, const BuiltProgram& built,
                                const cuda::SessionOptions& options);

}  // namespace gridstride::run
