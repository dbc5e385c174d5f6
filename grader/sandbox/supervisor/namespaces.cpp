#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>

#include "sandbox/supervisor/confine.h"
#include "sandbox/system_call.h"

namespace gridstride::sandbox {
namespace {

namespace fs = std::filesystem;

// Any folder that always exists will do: only this process sees the new root that covers it.
constexpr const char* kStage = "/dev";

void writeSetting(const std::string& file, const std::string& text) {
  const Descriptor out(checked(::open(file.c_str(), O_WRONLY | O_CLOEXEC), "open " + file));
  checked(::write(out.get(), text.data(), text.size()), "write " + file);
}

void enterNamespaces() {
  const std::string user = std::to_string(::geteuid());
  const std::string group = std::to_string(::getegid());
  checked(::unshare(CLONE_NEWUSER | CLONE_NEWNS), "create namespaces");
  writeSetting("/proc/self/setgroups", "deny");
  writeSetting("/proc/self/uid_map", user + " " + user + " 1");
  writeSetting("/proc/self/gid_map", group + " " + group + " 1");
  checked(::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "make mounts private");
}

// The kernel refuses a remount that would drop a restriction of the original.
void makeReadOnly(const fs::path& target) {
  struct statvfs status {};
  checked(::statvfs(target.c_str(), &status), "examine " + target.string());
  const unsigned long kept = status.f_flag & (ST_NOSUID | ST_NODEV | ST_NOEXEC);
  checked(
      ::mount(nullptr, target.c_str(), nullptr, MS_REMOUNT | MS_BIND | MS_RDONLY | kept, nullptr),
      "protect " + target.string());
}

void bindIntoStage(const Descriptor& source, const Grant& grant) {
  const std::string from = "/proc/self/fd/" + std::to_string(source.get());
  const fs::path target = kStage / fs::path(grant.path).lexically_normal().relative_path();
  if (fs::is_symlink(target)) return;  // seen through a folder that is bound already
  const bool folder = fs::is_directory(from);
  fs::create_directories(folder ? target : target.parent_path());
  if (!fs::exists(target)) Descriptor(::open(target.c_str(), O_CREAT | O_CLOEXEC, 0600));
  checked(::mount(from.c_str(), target.c_str(), nullptr, MS_BIND | MS_REC, nullptr),
          "bind " + grant.path);
  if (grant.access == Grant::Access::Read) makeReadOnly(target);
}

// A link inside a granted folder may lead to another grant by its real name.
std::vector<Grant> withRealNames(const std::vector<Grant>& grants) {
  std::vector<Grant> all;
  for (const Grant& grant : grants) {
    const fs::path real = fs::canonical(grant.path);
    if (real != grant.path) all.push_back({real, grant.access});
    all.push_back(grant);
  }
  return all;
}

}  // namespace

// Builds a root that holds the grants and nothing else, and moves into it.
void restrictWithNamespaces(const std::vector<Grant>& grants) {
  const fs::path directory = fs::current_path();
  const std::vector<Grant> all = withRealNames(grants);
  enterNamespaces();
  std::vector<Descriptor> sources;
  sources.reserve(all.size());
  for (const Grant& grant : all) {
    sources.emplace_back(
        checked(::open(grant.path.c_str(), O_PATH | O_CLOEXEC), "open " + grant.path));
  }
  checked(::mount("root", kStage, "tmpfs", MS_NOSUID, "size=1m"), "mount a new root");
  fs::create_directories(kStage / directory.relative_path());
  for (std::size_t i = 0; i < all.size(); ++i) bindIntoStage(sources[i], all[i]);
  makeReadOnly(kStage);

  checked(::chdir(kStage), "enter the new root");
  if (::syscall(SYS_pivot_root, ".", ".") == 0) {
    checked(::umount2(".", MNT_DETACH), "drop the old root");
  } else {
    // Some containers deny it. The ways out of a chroot need capabilities, which are dropped next.
    changeRoot(".");
  }
  checked(::chdir(directory.c_str()), "enter " + directory.string());
}

}  // namespace gridstride::sandbox
