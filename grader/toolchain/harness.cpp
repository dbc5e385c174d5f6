#include "toolchain/harness.h"

#include "base/files.h"
#include "toolchain/host_build.h"

namespace gridstride::toolchain {

fs::path buildHarness(const Toolkit& toolkit, const fs::path& source,
                      const std::vector<fs::path>& headers, Mode mode) {
  HostBuild harness{.kind = HostBuild::Kind::Object, .sources = {source}, .flags = {"-g"}};
  if (mode == Mode::Optimised) {
    harness.flags.insert(harness.flags.end(), {"-O3", "-fno-optimize-sibling-calls"});
  }
  for (const fs::path& header : headers) harness.includeDirs.push_back(header.parent_path());
  return buildCached(toolkit, harness);
}

}  // namespace gridstride::toolchain
