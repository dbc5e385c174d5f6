#include "sandbox/supervisor/changed_root.h"

#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/statvfs.h>

#include <array>
#include <cstdint>
#include <set>

#include "base/files.h"
#include "sandbox/supervisor/confine.h"
#include "sandbox/supervisor/scratch_copy.h"
#include "sandbox/system_call.h"

namespace gridstride::sandbox {
namespace {

// Distributions give these to nobody, and a container with 65536 ids still has them.
constexpr uid_t kFirstUser = 65000, kLastUser = 65533;

// Docker's default has them all. Without the last, the supervisor could not end its child.
void requireCapabilities() {
  const std::uint32_t held = permittedCapabilities();
  for (const int needed : {CAP_CHOWN, CAP_DAC_OVERRIDE, CAP_FOWNER, CAP_SETGID, CAP_SETUID,
                           CAP_SYS_CHROOT, CAP_KILL}) {
    if ((held >> needed & 1) == 0) throw Error("a changed root needs root's usual capabilities");
  }
}

void makeRootsFolder() {
  fs::create_directories(kChangedRoots);
  fs::permissions(kChangedRoots, fs::perms::owner_all);
  struct statvfs mount {};
  checked(::statvfs(kChangedRoots, &mount), std::string("examine ") + kChangedRoots);
  if ((mount.f_flag & ST_NOEXEC) != 0) {
    throw Error(std::string("no program can run in ") + kChangedRoots);
  }
}

}  // namespace

ChangedRoot::ChangedRoot(const Orders& orders) : orders_(orders), environment_(orders.environment) {
  requireCapabilities();
  makeRootsFolder();
  const fs::path home = claimUser();
  if (orders.isTrial()) {
    mirror_.emplace(home / "trial", std::set<fs::path>());
    return;
  }
  constexpr std::array kRoles{"compiler", "worker", "gpu-worker"};
  furnish(home / kRoles[static_cast<int>(orders.settings.role)]);
  standInForProc();
}

// If this is never reached, the next child's Mirror clears the root before it is used.
ChangedRoot::~ChangedRoot() {
  std::error_code ignored;
  if (!scratchCopy_.empty()) fs::remove_all(scratchCopy_, ignored);
  try {
    mirror_->clear();
  } catch (const std::exception&) {
  }
}

// The lock holds among all graders on the machine, and ends with the supervisor.
fs::path ChangedRoot::claimUser() {
  for (user_ = kFirstUser; user_ <= kLastUser; ++user_) {
    if (::getpwuid(user_) != nullptr || ::getgrgid(user_) != nullptr) continue;
    fs::path home = fs::path(kChangedRoots) / std::to_string(user_);
    fs::create_directory(home);
    claim_ = Descriptor(checked(::open((home / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600),
                                "lock " + home.string()));
    if (::flock(claim_.get(), LOCK_EX | LOCK_NB) == 0) return home;
  }
  throw Error("every user id for a changed root is in use: grade fewer submissions at once");
}

void ChangedRoot::furnish(const fs::path& root) {
  std::vector<Grant> grants = grantsFor(orders_);
  std::erase_if(grants, [](const Grant& grant) { return isMadeByKernel(grant.path); });
  std::set<fs::path> lasting;
  for (const Grant& grant : grants) {
    if (!grant.usersOwn && fs::is_directory(grant.path)) lasting.insert(fs::canonical(grant.path));
  }
  const Mirror& mirror = mirror_.emplace(root, std::move(lasting));

  for (const Grant& grant : grants) {
    const fs::path real = fs::canonical(grant.path);
    mirror.showWayTo(grant.path);
    if (grant.access == Grant::Access::Create) {
      scratchCopy_ = mirror.at(real);
    } else if (!fs::is_directory(real)) {
      mirror.showFile(real);
    } else if (grant.usersOwn) {
      mirror.showNearestFiles(real);
    }
  }
  mirror.makeFolders(fs::canonical(orders_.directory.empty() ? "." : orders_.directory));
  if (scratchCopy_.empty()) return;
  fs::remove_all(scratchCopy_);
  refreshScratch();
}

// The loader reads /proc/self/exe to find libraries that lie beside a program, as conda's do. A
// worker is one program, so a plain link serves. A compiler is many.
void ChangedRoot::standInForProc() {
  if (orders_.settings.role != Role::Compiler) {
    mirror_->makeFolders("/proc/self");
    fs::create_symlink(fs::canonical(orders_.program), mirror_->at("/proc/self/exe"));
    return;
  }
  std::string path;
  for (const std::string& folder : orders_.readable) {
    if (folder.ends_with("/lib")) path += (path.empty() ? "" : ":") + folder;
  }
  if (!path.empty()) environment_.push_back("LD_LIBRARY_PATH=" + path);
}

void ChangedRoot::enter() const {
  const fs::path directory = fs::current_path();
  changeRoot(mirror_->root().c_str());
  checked(::chdir(directory.c_str()), "enter " + directory.string());
  checked(::setgroups(0, nullptr), "leave root's groups");
  checked(::setresgid(user_, user_, user_), "take another group id");
  checked(::setresuid(user_, user_, user_), "take another user id");
  tieToSupervisor();  // a change of ids undoes it
}

void ChangedRoot::refreshScratch() const {
  if (!scratchCopy_.empty()) lendScratch(orders_.scratch, scratchCopy_, user_);
}

void ChangedRoot::deliverScratch() const {
  if (scratchCopy_.empty()) return;
  // Between two measurements a child can make sparse files that would fill the disk when copied.
  const std::uint64_t limit = orders_.settings.limits.scratchBytes;
  std::uint64_t room = limit != 0 ? 2 * limit : UINT64_MAX;
  returnScratch(scratchCopy_, orders_.scratch, room);
}

}  // namespace gridstride::sandbox
