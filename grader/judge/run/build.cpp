#include "judge/run/build.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "cuda/cuda_library.h"
#include "toolchain/scan.h"

namespace gridstride::run {
namespace {

using toolchain::CompileOptions;

constexpr std::size_t kMostHeaders = 500;

bool isHeader(const fs::path& file) {
  constexpr std::array kExtensions = {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc"};
  std::error_code error;
  const fs::path real = fs::canonical(file, error);
  return !error && std::ranges::count(kExtensions, lowerCase(real.extension().native())) != 0 &&
         fs::is_regular_file(real);
}

template <class T>
bool addNew(std::vector<T>& list, const std::type_identity_t<T>& item) {
  if (std::ranges::count(list, item) != 0) return false;
  list.push_back(item);
  return true;
}

// The sources' own folders come first, and the toolkit's must not pass for the user's.
void arrangeFolders(const std::vector<toolchain::Source>& sources, CompileOptions& options) {
  const std::vector<fs::path> named = std::exchange(options.includeDirs, {});
  for (const auto& source : sources)
    addNew(options.includeDirs, fs::path(source.name).parent_path());
  for (const fs::path& folder : named) {
    if (!fs::is_directory(folder)) {
      throw Error(msg("run.option.no-folder", {{"folder", folder.native()}}).text());
    }
    if (!fs::equivalent(folder, toolchain::findToolkit().includeDir))
      addNew(options.includeDirs, folder);
  }
}

// As a driver does, takes the highest that the card can run. With none, the compilation refuses.
void chooseArchitecture(NvccOptions& options, std::vector<Message>& notes) {
  if (options.architectures.empty()) return;
  const int card = options.compile.cardArchitecture();
  const auto numberOf = [&](std::string_view name) {
    return toolchain::contains(name, "_") ? toolchain::leadingNumber(toolchain::after(name, "_"))
                                          : card;
  };
  const auto architectureOf = [&](std::string_view name) {
    return Architecture{numberOf(name), name.ends_with('a')};
  };
  const std::string& best =
      *std::ranges::max_element(options.architectures, {}, [&](const auto& name) {
        const Architecture it = architectureOf(name);
        return std::pair(it.runsOn(card) ? it.number : -it.number, it.specific);
      });
  options.compile.architecture = architectureOf(best);
  if (numberOf(best) >= kOldestArchitecture) return;
  options.compile.architecture = Architecture{kOldestArchitecture};
  notes.push_back(
      msg("run.note.old-architecture", {{"given", best}, {"used", kOldestArchitecture}}));
}

// Gives the compiler what this build lacked. False if there is nothing more to give.
bool supply(const toolchain::Needs& needs, CompileOptions& options) {
  if (isHeader(needs.header) && options.readable.size() < kMostHeaders &&
      addNew(options.readable, needs.header)) {
    return true;
  }
  return needs.openMp && addNew(options.flags, "-Xcompiler=-fopenmp");
}

}  // namespace

BuiltProgram buildProgram(const std::vector<toolchain::Source>& sources, NvccOptions options,
                          toolchain::Mode mode, Backend backend) {
  BuiltProgram built{.cudaLibrary = cuda::cudaLibraryFor(toolchain::findToolkit(), backend)};
  arrangeFolders(sources, options.compile);
  chooseArchitecture(options, built.notes);
  do {
    built.build = {};  // its twin is being compiled in the last folder
    built.compilation = std::make_unique<toolchain::Compilation>(toolchain::findToolkit(), sources,
                                                                 options.compile);
    built.build = built.compilation->object(mode, {.runtime = built.cudaLibrary});
  } while (supply(built.build.needs, options.compile));
  return built;
}

}  // namespace gridstride::run
