#include <glob.h>

#include "sandbox/supervisor/confine.h"

namespace gridstride::sandbox {
namespace {

using Access = Grant::Access;

void grantMatches(std::vector<Grant>& grants, Access access,
                  std::initializer_list<const char*> patterns) {
  for (const char* pattern : patterns) {
    glob_t matches{};
    ::glob(pattern, GLOB_BRACE, nullptr, &matches);
    for (std::size_t i = 0; i < matches.gl_pathc; ++i) {
      grants.push_back({matches.gl_pathv[i], access});
    }
    ::globfree(&matches);
  }
}

}  // namespace

// Never all of /usr or /usr/local: an installed course, with its solutions, is in their share/.
std::vector<Grant> grantsFor(const Orders& orders) {
  std::vector<Grant> grants;
  grantMatches(grants, Access::Read, {"/lib*", "/usr/lib*", "/etc/{ld.so.cache,localtime}"});
  grantMatches(grants, Access::Write, {"/dev/null"});

  const Role role = orders.settings.role;
  // A trial stands for both a compiler and a worker.
  if (role == Role::Compiler || orders.isTrial()) {
    grantMatches(grants, Access::Read,
                 {"/bin", "/usr/{bin,include}", "/etc/{alternatives,nvcc.profile}"});
    // For /proc/self/exe, which Landlock does not hide. The namespace guards others' secrets.
    if (orders.settings.host.landlock == 0) grants.push_back({"/proc"});
  }
  if (role != Role::Compiler) {
    grantMatches(grants, Access::Read,
                 {"/proc/self", "/sys/devices/system/cpu", "/dev/{random,urandom}"});
  }
  if (role == Role::GpuWorker) {
    grantMatches(grants, Access::Read,
                 {"/sys/{module/nvidia*,devices,bus/pci}", "/usr/local/nvidia",
                  "/usr/local/cuda*/compat", "/proc/driver/nvidia*", "/proc/sys/vm",
                  "/proc/{cpuinfo,devices,filesystems,meminfo,modules}"});
    grantMatches(grants, Access::Write, {"/dev/{nvidia*,dxg,zero}", "/proc/self/task"});
  }

  for (const std::string& path : orders.readable) grants.push_back({path});
  for (const std::string& path : orders.usersOwn) grants.push_back({path, Access::Read, true});
  grants.push_back({orders.program});
  if (!orders.scratch.empty()) grants.push_back({orders.scratch, Access::Create, true});
  std::erase_if(grants, [](const Grant& grant) { return ::access(grant.path.c_str(), F_OK) != 0; });
  return grants;
}

}  // namespace gridstride::sandbox
