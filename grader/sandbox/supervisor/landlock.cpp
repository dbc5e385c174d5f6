#include <fcntl.h>

#include "sandbox/landlock_abi.h"
#include "sandbox/supervisor/confine.h"
#include "sandbox/system_call.h"

namespace gridstride::sandbox {
namespace {

using namespace landlock;

std::uint64_t rightsFor(const Grant& grant) {
  const bool folder = std::filesystem::is_directory(grant.path);
  std::uint64_t rights = kExecute | kReadFile | (folder ? kReadDir : 0);
  if (grant.access >= Grant::Access::Write) rights |= kWriteFile | kTruncate;
  if (grant.access == Grant::Access::Create) {
    rights |= kMakeFile | kMakeDir | kRemoveFile | kRemoveDir;
  }
  return rights;
}

}  // namespace

// Only files are left to Landlock. What later versions add for sockets and signals, the filter of
// system calls does on every kernel.
void restrictWithLandlock(const std::vector<Grant>& grants, int version) {
  const RulesetAttributes all{kAllOfVersion1 | (version >= 3 ? kTruncate : 0)};
  const Descriptor rules(
      checked(::syscall(kCreateRuleset, &all, sizeof all, 0), "create Landlock rules"));
  for (const Grant& grant : grants) {
    const Descriptor file(
        checked(::open(grant.path.c_str(), O_PATH | O_CLOEXEC), "open " + grant.path));
    const PathBeneath rule{rightsFor(grant) & all.handledAccess, file.get()};
    checked(::syscall(kAddRule, rules.get(), kRulePathBeneath, &rule, 0), "allow " + grant.path);
  }
  checked(::syscall(kRestrictSelf, rules.get(), 0), "apply Landlock rules");
}

}  // namespace gridstride::sandbox
