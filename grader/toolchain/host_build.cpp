#include "toolchain/host_build.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <iterator>
#include <optional>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/layout.h"
#include "built_with.h"
#include "sandbox/process.h"
#include "sandbox/room.h"
#include "toolchain/build_key.h"
#include "toolchain/conda_gcc.h"
#include "toolchain/diagnostics.h"
#include "toolchain/same_arithmetic.h"
#include "toolchain/scan.h"

namespace gridstride::toolchain {
namespace {

using Arguments = std::vector<std::string>;

constexpr std::uintmax_t kCacheBytes = 512 * sandbox::kMiB;
constexpr auto kMayBeInUse = std::chrono::hours(6);
constexpr std::uintmax_t kLeastFileBytes = 64 << 10;  // so that empty files are not kept for ever

[[noreturn]] void failToWrite(const fs::path& path, int code) {
  throw Error(fmt::format("cannot write {}: {}. Set GRIDSTRIDE_CACHE to a folder of your own",
                          path.string(), std::strerror(code)));
}

// Blocks until no other thread or process holds this lock. It is freed with the descriptor.
// Where a file system has no locks, work is only done twice: results arrive by rename.
Descriptor lockFile(const fs::path& file) {
  Descriptor lock(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock) failToWrite(file, errno);
  TEMP_FAILURE_RETRY(::flock(lock.get(), LOCK_EX));
  return lock;
}

// The files that follow the target in a rule that gcc -MD wrote.
std::vector<std::string> prerequisites(std::string_view rule) {
  std::vector<std::string> files(1);
  rule = after(rule, ":");
  for (std::size_t i = 0; i < rule.size(); ++i) {
    const std::string_view two = rule.substr(i, 2);
    if (two == "\\ " || two == "\\#" || two == "$$") {
      files.back() += rule[++i];
    } else if (rule[i] == ' ' || rule[i] == '\n' || two == "\\\n") {
      files.emplace_back();
    } else {
      files.back() += rule[i];
    }
  }
  std::erase(files, "");
  return files;
}

HostBuild withAbsolutePaths(HostBuild build) {
  for (auto* paths : {&build.sources, &build.includeDirs, &build.libraries}) {
    for (fs::path& path : *paths) path = fs::absolute(path).lexically_normal();
  }
  return build;
}

// One build's files in one folder: the list of its inputs, and each result with its checksum.
class CachedBuild {
 public:
  CachedBuild(const Toolkit& toolkit, const HostBuild& build, fs::path folder, Reach reach)
      : toolkit_(toolkit),
        build_(withAbsolutePaths(build)),
        folder_(std::move(folder)),
        key_(toolkit, build_, reach) {}

  // What is damaged counts as absent. A damaged list names no result, since names are made from it.
  std::optional<fs::path> lookUp() const try {
    if (!has(listFile())) return std::nullopt;
    fs::path result = folder_ / key_.resultFor(readFile(listFile()));
    const bool whole = has(result) && has(sumFile(result)) &&
                       readFile(sumFile(result)) == sha256(readFile(result));
    return whole ? std::optional(std::move(result)) : std::nullopt;
  } catch (const std::exception&) {
    return std::nullopt;
  }

  fs::path get() const {
    if (auto found = lookUp()) return *found;
    const Descriptor lock = lockFile(buildCacheDir() / (key_.recipe() + ".lock"));
    if (auto found = lookUp()) return *found;
    trimCache(buildCacheDir(), kCacheBytes);

    const TempDir work(folder_);
    const auto start = fs::last_write_time(work.path());
    Arguments read = make(work);
    if (editedSince(start, read)) read = make(work);
    const std::string inputs = key_.inputsOf(read);
    fs::path result = folder_ / key_.resultFor(inputs);
    for (const fs::path& file : {result, sumFile(result), listFile()}) {
      if (fs::is_directory(file)) fs::remove_all(file);
    }
    writeFile(sumFile(result), sha256(readFile(work / "result")));
    fs::rename(work / "result", result);
    writeFile(listFile(), inputs);
    return result;
  }

 private:
  bool staysHere() const { return key_.reach() == Reach::ThisMachine; }

  // An installation is only read, even by its owner.
  bool has(const fs::path& file) const { return staysHere() ? markUsed(file) : fs::exists(file); }

  fs::path listFile() const { return folder_ / (key_.recipe() + ".inputs"); }

  static fs::path sumFile(const fs::path& result) { return result.native() + ".sum"; }

  static bool editedSince(fs::file_time_type start, const Arguments& files) {
    const auto now = fs::file_time_type::clock::now();
    return std::ranges::any_of(files, [&](const std::string& file) {
      std::error_code gone;
      const auto written = fs::last_write_time(file, gone);
      return written > start && written <= now;
    });
  }

  // Leaves work/result, and returns the files that were read.
  Arguments make(const TempDir& work) const {
    Arguments objects, read;
    for (const fs::path& source : build_.sources) {
      objects.push_back(work / fmt::format("{}.o", objects.size()));
      compile(source, objects.back(), work / "rule");
      std::ranges::move(prerequisites(readFile(work / "rule")), std::back_inserter(read));
    }
    link(objects, work / "result");
    return read;
  }

  void compile(const fs::path& source, const fs::path& object, const fs::path& rule) const {
    const fs::path above = source.parent_path().parent_path() / "";
    Arguments argv{
        "-std=c++20", "-fPIC", "-fmax-errors=5", "-fmacro-prefix-map=" + above.string() + "=",
        "-MD",        "-MT",   "object",         "-MF",
        rule,         "-c",    source,           "-o",
        object};
    for (const fs::path& folder : build_.includeDirs) argv.push_back("-I" + folder.string());
    argv.push_back("-I" + (shareDir() / "include").string());
    for (const fs::path& folder : {toolkit_.includeDir, built_with::libraryHeaders()}) {
      // Naming the default folder would move it ahead of the C++ library's, which breaks that.
      if (folder != "/usr/include") argv.insert(argv.end(), {"-isystem", folder});
    }
    runCompiler(std::move(argv), source.string() + " does not compile");
  }

  void link(Arguments argv, const fs::path& result) const {
    argv.insert(argv.end(), {"-o", result});
    if (build_.kind == HostBuild::Kind::Object) {
      argv.insert(argv.end(), {"-r", "-nostdlib"});
    } else {
      argv.emplace_back("-pthread");
      if (build_.kind == HostBuild::Kind::SharedLibrary) argv.emplace_back("-shared");
    }
    // What travels has no search path, which on another machine could be anybody's folder.
    const auto options = staysHere() ? withEnvironmentPath : withoutEnvironmentPath;
    std::ranges::move(options(toolkit_.hostCompiler), std::back_inserter(argv));
    for (const fs::path& library : build_.libraries) {
      argv.push_back(library);
      if (!staysHere() || !isSharedLibrary(library)) continue;
      argv.insert(argv.end(), {"-Xlinker", "-rpath", "-Xlinker", library.parent_path()});
    }
    runCompiler(std::move(argv), build_.sources.at(0).string() + " does not link");
  }

  void runCompiler(Arguments argv, const std::string& failure) const {
    argv.insert(argv.begin(), toolkit_.hostCompiler);
    argv.insert(argv.end(), kSameArithmeticForGcc.begin(), kSameArithmeticForGcc.end());
    argv.insert(argv.end(), build_.flags.begin(), build_.flags.end());
    const sandbox::Outcome outcome = sandbox::run({.argv = std::move(argv),
                                                   .environment = sandbox::currentEnvironment(),
                                                   .mergeOutput = true});
    if (outcome.succeeded()) return;
    for (const fs::path& folder : {folder_, fs::temp_directory_path()})
      sandbox::requireRoom(folder);
    throw Error(failure + ":\n" + firstLines(outcome.out, 30));
  }

  const Toolkit& toolkit_;
  HostBuild build_;
  fs::path folder_;
  BuildKey key_;
};

}  // namespace

fs::path buildCached(const Toolkit& toolkit, const HostBuild& build) {
  if (const char* into = std::getenv("GRIDSTRIDE_PRECOMPILE_INTO")) {
    fs::create_directories(into);
    return CachedBuild(toolkit, build, fs::absolute(into), Reach::Installation).get();
  }
  // Not in lib/, which students' code may read.
  const CachedBuild shipped(toolkit, build, shareDir() / "precompiled", Reach::Installation);
  if (auto found = shipped.lookUp()) return *found;
  return CachedBuild(toolkit, build, buildCacheDir(), Reach::ThisMachine).get();
}

fs::path buildCacheDir() {
  fs::path folder = cacheDir() / "builds";
  std::error_code ignored;
  fs::create_directories(cacheDir(), ignored);
  if (::mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) failToWrite(folder, errno);
  return folder;
}

bool markUsed(const fs::path& file) {
  return ::utimensat(AT_FDCWD, file.c_str(), nullptr, 0) == 0 || fs::exists(file);
}

void trimCache(const fs::path& folder, std::uintmax_t maxBytes) {
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  std::error_code gone;
  for (const auto& entry : fs::directory_iterator(folder)) {
    files.emplace_back(entry.last_write_time(gone), entry.path());
  }
  std::sort(files.rbegin(), files.rend());
  const auto spared = fs::file_time_type::clock::now() - kMayBeInUse;
  std::uintmax_t bytes = 0;
  for (const auto& [used, file] : files) {
    const std::uintmax_t size = fs::file_size(file, gone);
    bytes += gone ? kLeastFileBytes : std::max(size, kLeastFileBytes);
    if (bytes > maxBytes && used < spared) fs::remove_all(file, gone);
  }
}

}  // namespace gridstride::toolchain
