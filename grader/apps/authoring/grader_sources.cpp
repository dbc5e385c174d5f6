#include "apps/authoring/grader_sources.h"

#include <archive.h>
#include <archive_entry.h>

#include <memory>
#include <set>

#include "base/error.h"
#include "base/layout.h"

namespace gridstride::authoring {

Files graderSources() {
  static const std::set<std::string> kLeftOut = {"node_modules", "testdata", "images"};
  const fs::path root = shareDir() / "source";
  Files files = {{"CMakeLists.txt", readFile(root / "CMakeLists.txt")}};
  for (const char* folder : {".devcontainer", "bin", "cmake", "docs", "grader"}) {
    for (fs::recursive_directory_iterator entry(root / folder), end; entry != end; ++entry) {
      const std::string name = entry->path().filename();
      if (kLeftOut.contains(name) || entry->path() == root / "grader/tests") {
        entry.disable_recursion_pending();
      }
      if (!entry->is_regular_file() || name.find("_test.") != std::string::npos) continue;
      files[entry->path().lexically_relative(root)] = readFile(*entry);
    }
  }
  return files;
}

std::string packed(const Files& files) {
  std::string bytes;
  const std::unique_ptr<archive, int (*)(archive*)> tar(archive_write_new(), archive_write_free);
  const auto check = [](bool succeeded) {
    if (!succeeded) throw Error("cannot pack the grader's sources");
  };
  const auto append = [](archive*, void* to, const void* data, std::size_t size) -> la_ssize_t {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  check(archive_write_set_format_gnutar(tar.get()) == ARCHIVE_OK);
  check(archive_write_add_filter_gzip(tar.get()) == ARCHIVE_OK);
  check(archive_write_set_options(tar.get(), "gzip:!timestamp") == ARCHIVE_OK);
  check(archive_write_set_bytes_in_last_block(tar.get(), 1) == ARCHIVE_OK);
  check(archive_write_open(tar.get(), &bytes, nullptr, append, nullptr) == ARCHIVE_OK);
  for (const auto& [name, contents] : files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> header(archive_entry_new(),
                                                                          archive_entry_free);
    archive_entry_set_pathname(header.get(), name.c_str());
    archive_entry_set_mode(header.get(), AE_IFREG | (isScript(contents) ? 0755 : 0644));
    archive_entry_set_size(header.get(), static_cast<la_int64_t>(contents.size()));
    check(archive_write_header(tar.get(), header.get()) >= ARCHIVE_WARN);
    check(archive_write_data(tar.get(), contents.data(), contents.size()) >= 0);
  }
  check(archive_write_close(tar.get()) == ARCHIVE_OK);
  return bytes;
}

}  // namespace gridstride::authoring
