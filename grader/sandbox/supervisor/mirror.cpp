#include "sandbox/supervisor/mirror.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <sstream>
#include <utility>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/policy.h"
#include "sandbox/system_call.h"

namespace gridstride::sandbox {
namespace {

// Of a user's own folder.
constexpr int kMostEntriesShown = 2000;
constexpr std::uintmax_t kLargestShown = 4 * kMiB, kMostBytesShown = 64 * kMiB;

// Most of a lib/ is interpreters, browsers and firmware. Compilers and the loader look in these.
constexpr const char* kLibrarySubfolders =
    "@(gcc*|*linux*|*cuda*|stubs|locale|gconv|bfd-plugins|ldscripts|glibc-hwcaps|gridstride)";

bool nameMatches(const fs::path& path, const char* pattern) {
  return ::fnmatch(pattern, path.filename().c_str(), FNM_EXTMATCH) == 0;
}

bool isRealFolder(const fs::path& path) { return fs::is_directory(fs::symlink_status(path)); }

void makeOpenFolder(const fs::path& folder) {
  if (isRealFolder(folder)) return;
  fs::remove(folder);
  fs::create_directory(folder);
  fs::permissions(folder, fs::perms(0755));
}

// Whole seconds, which is all that an image's layers keep.
std::time_t lastChangeOf(const char* folder) {
  struct stat status {};
  return ::stat(folder, &status) == 0 ? status.st_mtime : -1;
}

// Whether the file's own permissions let a stranger do all that the owner can, but write.
bool isSafeToLink(const struct stat& file) {
  const mode_t wanted = S_IROTH | ((file.st_mode & S_IXUSR) != 0 ? S_IXOTH : 0);
  return (file.st_mode & (S_ISUID | S_ISGID | S_IWOTH | wanted)) == wanted;
}

void copyForReading(const fs::path& source, const struct stat& status, const fs::path& target) {
  std::error_code problem;
  if (!fs::copy_file(source, target, problem)) {
    if (problem == std::errc::no_such_file_or_directory) return;  // it has just gone
    throw Error("cannot copy " + source.string() + " for a changed root: " + problem.message());
  }
  fs::permissions(target, fs::perms((status.st_mode & S_IXUSR) != 0 ? 0555 : 0444));
  const std::array<timespec, 2> times{status.st_atim, status.st_mtim};
  checked(::utimensat(AT_FDCWD, target.c_str(), times.data(), 0), "date " + target.string());
}

// Anything but a folder. Files of under `leastLinked` bytes are copied.
void reflect(const fs::path& source, const fs::path& target, off_t leastLinked) {
  struct stat real {};
  struct stat shown {};
  if (::lstat(source.c_str(), &real) != 0) return;
  if (::lstat(target.c_str(), &shown) == 0) {
    if (S_ISREG(real.st_mode) && S_ISREG(shown.st_mode) && real.st_size == shown.st_size &&
        real.st_mtime == shown.st_mtime) {
      return;
    }
    fs::remove_all(target);
  }
  if (S_ISLNK(real.st_mode)) {
    fs::copy_symlink(source, target);
  } else if (S_ISCHR(real.st_mode)) {
    // Where root may not make devices, the child does without.
    if (::mknod(target.c_str(), S_IFCHR, real.st_rdev) == 0) ::chmod(target.c_str(), 0666);
  } else if (S_ISREG(real.st_mode)) {
    const bool linked = real.st_size >= leastLinked && isSafeToLink(real) &&
                        ::link(source.c_str(), target.c_str()) == 0;
    if (!linked) copyForReading(source, real, target);
  }
}

}  // namespace

bool isMadeByKernel(const fs::path& path) {
  return isAtOrBelow(path, "/proc") || isAtOrBelow(path, "/sys");
}

Mirror::Mirror(Path root, std::set<Path> lasting)
    : root_(std::move(root)), lasting_(std::move(lasting)) {
  const Path recordFile = root_.string() + ".folders";
  const bool current = isRealFolder(root_) && isCurrent(recordFile);
  if (!current) fs::remove(recordFile);
  makeOpenFolder(root_);
  clear();
  if (current) return;

  std::string record = listOfLasting() + '\0';
  const Path* outer = nullptr;
  for (const Path& folder : lasting_) {
    if (outer != nullptr && isAtOrBelow(folder, *outer)) continue;
    outer = &folder;
    makeFolders(folder);
    update(folder, record);
  }
  writeFile(recordFile, record);
}

std::string Mirror::listOfLasting() const {
  std::string list;
  for (const Path& folder : lasting_) list += folder.string() + '\n';
  return list;
}

// Installers replace files, which changes the date of their folder.
bool Mirror::isCurrent(const Path& record) const {
  if (!fs::exists(record)) return false;
  std::istringstream entries(readFile(record));
  std::string entry;
  if (!std::getline(entries, entry, '\0') || entry != listOfLasting()) return false;
  for (std::time_t date = 0; entries >> date && std::getline(entries, entry, '\0');) {
    if (lastChangeOf(entry.c_str()) != date) return false;
  }
  return true;
}

bool Mirror::leadsToLasting(const Path& folder) const {
  const auto next = lasting_.lower_bound(folder);
  return next != lasting_.end() && isAtOrBelow(*next, folder);
}

bool Mirror::isWanted(const Path& folder) const {
  // The second is where the mirrors themselves are.
  if (isMadeByKernel(folder) || folder == root_.parent_path().parent_path()) return false;
  const Path parent = folder.parent_path();
  return !nameMatches(parent, "lib?(32|x32|64)") || !lasting_.contains(parent) ||
         nameMatches(folder, kLibrarySubfolders) || leadsToLasting(folder);
}

void Mirror::update(const Path& folder, std::string& record) const {
  // A folder that changed just now may change again with no sign of it, so the next run looks too.
  const std::time_t date = lastChangeOf(folder.c_str());
  const bool recent = std::abs(std::time(nullptr) - date) < 2;
  record += std::to_string(recent ? date - 1 : date) + folder.string() + '\0';

  const Path shown = at(folder);
  makeOpenFolder(shown);
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const Path name = entry.path().filename();
    if (entry.is_symlink() || !entry.is_directory()) {
      reflect(entry, shown / name, 0);
    } else if (isWanted(entry)) {
      update(entry, record);
    } else {
      continue;
    }
    names.insert(name);
  }
  for (const auto& entry : fs::directory_iterator(shown)) {
    if (!names.contains(entry.path().filename())) fs::remove_all(entry);
  }
}

void Mirror::clearBelow(const Path& folder) const {
  if (lasting_.contains(folder)) return;
  for (const auto& entry : fs::directory_iterator(at(folder))) {
    const Path path = folder / entry.path().filename();
    if (isRealFolder(entry) && leadsToLasting(path)) {
      clearBelow(path);
    } else {
      fs::remove_all(entry);
    }
  }
}

void Mirror::makeFolders(const Path& folder) const {
  Path shown = root_;
  for (const Path& part : folder.relative_path()) makeOpenFolder(shown /= part);
}

// A link changes the original's change time, by which bin/grader knows of new sources and packages.
void Mirror::showFile(const Path& file) const {
  makeFolders(file.parent_path());
  reflect(file, at(file), kMiB);
}

void Mirror::showNearestFiles(const Path& folder) const {
  int entries = 0;
  std::uintmax_t bytes = 0;
  std::error_code gone;
  for (std::deque<Path> pending{folder}; !pending.empty(); pending.pop_front()) {
    makeFolders(pending.front());
    for (const auto& entry : fs::directory_iterator(pending.front(), gone)) {
      if (++entries > kMostEntriesShown) return;
      if (entry.is_symlink(gone)) {
        reflect(entry, at(entry), kMiB);
      } else if (entry.is_directory(gone)) {
        if (isWanted(entry) && !nameMatches(entry, ".*")) pending.push_back(entry);
      } else if (const std::uintmax_t size = entry.file_size(gone);
                 size <= kLargestShown && bytes + size <= kMostBytesShown) {
        bytes += size;
        reflect(entry, at(entry), kMiB);
      }
    }
  }
}

void Mirror::showWayTo(const Path& name) const {
  Path here = "/";
  for (const Path& part : name.relative_path()) {
    const Path next = here / part;
    makeFolders(here);
    here = fs::canonical(next);
    if (fs::is_symlink(next) && !fs::exists(fs::symlink_status(at(next)))) {
      fs::create_symlink(here, at(next));
    }
  }
}

}  // namespace gridstride::sandbox
