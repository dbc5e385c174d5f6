#include "apps/class/submissions/unpack.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "apps/class/submissions/archive.h"
#include "apps/class/submissions/names.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "judge/course/answer.h"

namespace gridstride::submissions {
namespace {

using Kind = Item::Kind;

Message sizeOf(std::uint64_t bytes) {
  return msg("submission.size", {{"mib", bytes >> 20}, {"bytes", bytes}});
}

Message unpacksPast(std::uint64_t bytes) {
  return msg("submission.refused.unpacks-past", {{"size", sizeOf(bytes)}});
}

Message damaged(const Error& error) {
  return msg("submission.refused.damaged", {{"problem", oneLine(error.what())}});
}

// An archive has outgrown its limits. Unlike damage, this is not one entry's fault.
struct Overdrawn {
  Message reason;
};

class Budget {
 public:
  Budget(std::uint64_t bytes, std::uint64_t entries) : maxBytes_(bytes), maxEntries_(entries) {}

  void spend(std::uint64_t bytes) {
    if (bytes > maxBytes_ - bytes_) throw Overdrawn{unpacksPast(maxBytes_)};
    bytes_ += bytes;
  }
  void countEntry() {
    if (++entries_ > maxEntries_)
      throw Overdrawn{msg("submission.refused.too-many-entries", {{"count", maxEntries_}})};
  }

 private:
  std::uint64_t maxBytes_, maxEntries_, bytes_ = 0, entries_ = 0;
};

// An entry's name, with Windows' separators mended and without empty or "." steps.
struct EntryName {
  std::string path;
  bool climbs = false, clutter = false;

  explicit EntryName(std::string stored) {
    std::ranges::replace(stored, '\\', '/');
    climbs = stored.starts_with('/') || stored.find(":/") == 1;
    if (stored.starts_with('/')) path = "/";
    for (const std::string_view step : splitAt(stored, '/')) {
      if (step.empty() || step == ".") continue;
      climbs |= step == "..";
      clutter |= isClutter(step);
      if (!path.empty() && path != "/") path += '/';
      path += step;
    }
  }
};

class Unpacker {
 public:
  Unpacker(const fs::path& staging, const UnpackOptions& options)
      : staging_(staging), options_(options), limits_(options.limits) {}

  std::vector<Item> take() { return std::move(items_); }

  void readFolder(const fs::path& folder, const std::string& prefix) {
    std::error_code ignored;
    const bool isCourse = fs::is_directory(folder / "exercises", ignored);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const std::string name = entry.path().filename();
      if (isClutter(name) || isLeftOut(entry)) continue;
      if (isCourse && isCourseFolder(name) && !options_.workFolders.contains(name)) continue;
      try {
        readFolderEntry(entry, prefix + name, prefix.empty() && options_.followTopLinks);
      } catch (const fs::filesystem_error& error) {
        refuse(prefix + name,
               msg("submission.refused.unreadable-because", {{"problem", error.code().message()}}));
      }
    }
  }

  // `depth` is 0 for the input itself.
  void readArchive(const fs::path& file, const std::string& prefix, int depth, Budget& budget) {
    ArchiveReader reader(file);
    while (const std::optional<ArchiveEntry> entry = reader.next()) {
      budget.countEntry();
      const EntryName name(entry->path);
      const std::string path = prefix + name.path;
      const std::uint64_t limit = isSourceName(path) ? limits_.sourceBytes : limits_.archiveBytes;
      // Inside a student's archive even what is passed over counts: a tar must be inflated to skip.
      if (depth > 0 || entry->size <= limit) budget.spend(entry->size);

      if (name.climbs) {
        refuse(path, msg("submission.refused.climbs"));
      } else if (name.clutter || name.path.empty()) {
        continue;
      } else if (entry->type == ArchiveEntry::Type::Folder) {
        add(path, Kind::Folder);
      } else if (entry->type == ArchiveEntry::Type::Special) {
        refuse(path, msg("submission.refused.special"));
      } else if (entry->size > limit) {
        refuse(path, unpacksPast(limit));
      } else {
        readArchiveEntry(reader, entry->size, path, depth, budget);
      }
    }
  }

 private:
  bool isLeftOut(const fs::path& path) const {
    return std::ranges::any_of(options_.leaveOut, [&](const fs::path& other) {
      std::error_code ignored;
      return fs::equivalent(path, other, ignored);
    });
  }

  // Other code may turn out to be a part of an answer.
  bool isStaged(const std::string& path, std::uint64_t size) const {
    return isSourceName(path) || (course::isCodeName(path) && size <= limits_.sourceBytes);
  }

  void readFolderEntry(const fs::directory_entry& entry, const std::string& path, bool follow) {
    const fs::file_status status = follow ? entry.status() : entry.symlink_status();
    if (fs::is_directory(status)) {
      add(path, Kind::Folder);
      readFolder(entry, path + '/');
    } else if (!fs::is_regular_file(status)) {
      refuse(path, msg("submission.refused.special"));
    } else if (isArchiveName(path)) {
      readStudentArchive(entry, path);
    } else if (!isStaged(path, entry.file_size())) {
      add(path, Kind::Other);
    } else if (entry.file_size() > limits_.sourceBytes) {
      refuse(path, msg("submission.refused.too-large", {{"size", sizeOf(limits_.sourceBytes)}}));
    } else if (!std::ifstream(entry.path())) {
      refuse(path, msg("submission.refused.unreadable"));
    } else {
      addSource(path, readFile(entry));
    }
  }

  void readArchiveEntry(ArchiveReader& reader, std::uint64_t size, const std::string& path,
                        int depth, Budget& budget) {
    if (isStaged(path, size)) {
      std::string text;
      if (read(reader, size, path, [&](std::string_view piece) { text += piece; })) {
        addSource(path, text);
      }
    } else if (!isArchiveName(path)) {
      add(path, Kind::Other);
    } else if (depth >= limits_.archiveDepth) {
      refuse(path, msg("submission.refused.nested", {{"depth", limits_.archiveDepth}}));
    } else {
      const TempDir scratch(staging_);
      std::ofstream copy(scratch / "archive", std::ios::binary);
      if (!read(reader, size, path, [&](std::string_view piece) { copy << piece; })) return;
      copy.close();
      if (depth == 0) return readStudentArchive(scratch / "archive", path);
      readInnerArchive(scratch / "archive", path, depth + 1, budget);
    }
  }

  // Refuses the entry, and returns false, unless it is sound and no larger than it says.
  bool read(ArchiveReader& reader, std::uint64_t size, const std::string& path,
            const std::function<void(std::string_view)>& take) {
    try {
      if (reader.read(size, take)) return true;
      refuse(path, msg("submission.refused.false-size"));
    } catch (const Error& error) {
      refuse(path, damaged(error));
    }
    return false;
  }

  void readStudentArchive(const fs::path& file, const std::string& path) {
    const std::size_t before = items_.size();
    Budget budget(limits_.archiveBytes, limits_.archiveEntries);
    try {
      readInnerArchive(file, path, 1, budget);
    } catch (const Overdrawn& overdrawn) {
      items_.resize(before);
      refuse(path, overdrawn.reason);
    }
  }

  void readInnerArchive(const fs::path& file, const std::string& path, int depth, Budget& budget) {
    const std::size_t before = items_.size();
    try {
      add(path, Kind::Folder);
      readArchive(file, path + '/', depth, budget);
    } catch (const Error& error) {
      items_.resize(before);
      refuse(path, damaged(error));
    }
  }

  void add(const std::string& path, Kind kind) { items_.push_back({oneLine(path), kind}); }

  void refuse(const std::string& path, const Message& reason) {
    items_.push_back({oneLine(path), Kind::Refused, {}, reason});
  }

  void addSource(const std::string& path, const std::string& text) {
    const std::string hash = sha256(text);
    if (!fs::exists(stagedFile(staging_, hash))) writeFile(stagedFile(staging_, hash), text);
    items_.push_back({oneLine(path),
                      isSourceName(path) ? Kind::Source : Kind::Other,
                      hash,
                      {},
                      stagedFile(staging_, hash)});
  }

  const fs::path& staging_;
  const UnpackOptions& options_;
  const UnpackLimits& limits_;
  std::vector<Item> items_;
};

}  // namespace

std::vector<Item> unpack(const fs::path& input, const fs::path& staging,
                         const UnpackOptions& options) {
  if (!fs::exists(input)) throw Error(fmt::format("{} does not exist", input.string()));
  fs::create_directories(staging);
  Unpacker unpacker(staging, options);
  if (fs::is_directory(input)) {
    unpacker.readFolder(input, "");
  } else {
    Budget budget(options.limits.inputBytes, options.limits.inputEntries);
    try {
      unpacker.readArchive(input, "", 0, budget);
    } catch (const Overdrawn& overdrawn) {
      throw Error(fmt::format("{} is refused: {}", input.string(), overdrawn.reason.text()));
    } catch (const Error& error) {
      throw Error(
          fmt::format("cannot unpack {}: {}. Give a folder or a whole zip; if this one was "
                      "downloaded, download it again.",
                      input.string(), oneLine(error.what())));
    }
  }
  std::vector<Item> items = unpacker.take();
  std::ranges::stable_sort(items, {}, &Item::path);
  return items;
}

}  // namespace gridstride::submissions
