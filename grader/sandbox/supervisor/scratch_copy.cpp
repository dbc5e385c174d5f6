#include "sandbox/supervisor/scratch_copy.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "base/files.h"
#include "sandbox/system_call.h"

namespace gridstride::sandbox {
namespace {

// The date of each file that is lent. A child cannot set dates, so any other shows a write.
constexpr timespec kUntouched{.tv_sec = 1'000'000'000};

void giveTo(const fs::path& path, uid_t user, gid_t group) {
  checked(::lchown(path.c_str(), user, group), "hand over " + path.string());
}

void lendFile(const fs::path& real, const fs::path& copy, uid_t user) {
  std::error_code problem;
  if (!fs::copy_file(real, copy, problem)) {
    // Another build may share the folder, and a running worker may have taken the name.
    if (problem == std::errc::no_such_file_or_directory || problem == std::errc::file_exists)
      return;
    throw Error("cannot copy " + real.string() + " for a changed root: " + problem.message());
  }
  const std::array<timespec, 2> times{kUntouched, kUntouched};
  checked(::utimensat(AT_FDCWD, copy.c_str(), times.data(), 0), "date " + copy.string());
  giveTo(copy, user, user);
}

void returnFile(const fs::path& copy, mode_t mode, const fs::path& real) {
  giveTo(copy, ::geteuid(), ::getegid());
  fs::permissions(copy, fs::perms(mode & 0755));  // never setuid
  if (::rename(copy.c_str(), real.c_str()) == 0) return;
  fs::remove(real);
  fs::copy_file(copy, real);
}

}  // namespace

void lendScratch(const fs::path& real, const fs::path& copy, uid_t user) {
  if (fs::create_directory(copy)) giveTo(copy, user, user);
  for (const auto& entry : fs::directory_iterator(real)) {
    const fs::path target = copy / entry.path().filename();
    const fs::file_status kind = fs::symlink_status(entry), there = fs::symlink_status(target);
    if (fs::is_directory(kind) && (!fs::exists(there) || fs::is_directory(there))) {
      lendScratch(entry, target, user);
    } else if (fs::is_symlink(kind) && !fs::exists(there)) {
      fs::copy_symlink(entry, target);
    } else if (fs::is_regular_file(kind) && !fs::exists(there)) {
      lendFile(entry, target, user);
    }
  }
}

void returnScratch(const fs::path& copy, const fs::path& real, std::uint64_t& room) {
  for (const auto& entry : fs::directory_iterator(copy)) {
    const fs::path target = real / entry.path().filename();
    // The child may have put something in a link's place, to have root write where the link leads.
    if (fs::is_symlink(target)) continue;
    struct stat status {};
    checked(::lstat(entry.path().c_str(), &status), "examine " + entry.path().string());
    const auto size = static_cast<std::uint64_t>(status.st_size);
    if (S_ISDIR(status.st_mode)) {
      fs::create_directory(target);
      returnScratch(entry, target, room);
    } else if (S_ISREG(status.st_mode) && status.st_mtime != kUntouched.tv_sec && size <= room) {
      room -= size;
      returnFile(entry, status.st_mode, target);
    }
  }
}

}  // namespace gridstride::sandbox
