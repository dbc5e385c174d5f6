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
  const std::string& best = *std::ranges::max_element(
      options.architectures, {},
      [&](const auto& name) { return numberOf(name) <= card ? numberOf(name) : -numberOf(name); });
  options.compile.architecture = std::max(numberOf(best), toolchain::kOldestArchitecture);
  options.compile.cardSpecific = best.ends_with('a');
  if (numberOf(best) < options.compile.architecture) {
    notes.push_back(msg("run.note.old-architecture",
                        {{"given", best}, {"used", options.compile.architecture}}));
  }
}

// Gives the compiler what this build lacked. False if there is nothing more to give.
bool supply(const toolchain::Needs& needs, NvccOptions& options) {
  CompileOptions& compile = options.compile;
  if (needs.deviceLink && options.relocatable) throw Error(msg("run.option.rdc").text());
  if (isHeader(needs.header) && compile.readable.size() < kMostHeaders &&
      addNew(compile.readable, needs.header)) {
    return true;
  }
  if (needs.openMp && addNew(compile.flags, "-Xcompiler=-fopenmp")) return true;
  if (!needs.otherCode || !options.architectures.empty()) return false;
  return std::exchange(compile.architecture, compile.cardArchitecture()) !=
         compile.cardArchitecture();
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
  } while (supply(built.build.needs, options));
  return built;
}

}  // namespace gridstride::run
