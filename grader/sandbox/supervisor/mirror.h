#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace gridstride::sandbox {

// A folder that shows chosen files of this machine at their usual paths, to any user and for
// reading only. It does the work of bind mounts where nothing can be mounted: a file is a hard link
// where that is safe, and otherwise a copy. So a file in it is never written to, only replaced.
//
// Paths are absolute and hold no link, except where noted. A link in the mirror leads out of it for
// anyone but the child, so none is ever followed. Each function throws on failure.
class Mirror {
 public:
  using Path = std::filesystem::path;

  // Makes `root` show the `lasting` folders as they are now, and nothing else. They are kept from
  // one run to the next, so this usually costs one stat() for each subfolder.
  Mirror(Path root, std::set<Path> lasting);

  const Path& root() const { return root_; }
  Path at(const Path& path) const { return root_ / path.relative_path(); }

  // These last until clear().
  void makeFolders(const Path& folder) const;
  void showFile(const Path& file) const;
  void showNearestFiles(const Path& folder) const;  // it may be a whole home, so within bounds
  void showWayTo(const Path& name) const;  // the links and folders that `name` leads through

  // Removes all but the lasting folders.
  void clear() const { clearBelow("/"); }

 private:
  std::string listOfLasting() const;
  bool isCurrent(const Path& record) const;
  bool leadsToLasting(const Path& folder) const;
  bool isWanted(const Path& folder) const;
  void update(const Path& folder, std::string& record) const;
  void clearBelow(const Path& folder) const;

  Path root_;
  std::set<Path> lasting_;
};

// /proc and /sys, which only a mount can show.
bool isMadeByKernel(const std::filesystem::path& path);

}  // namespace gridstride::sandbox
