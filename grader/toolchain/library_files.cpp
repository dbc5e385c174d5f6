#include "toolchain/library_files.h"

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/first_use.h"
#include "base/layout.h"
#include "base/message.h"
#include "toolchain/scan.h"

namespace gridstride::toolchain {
namespace {

struct ProvidedLibrary {
  std::string key, title;  // its calls, its file and its package are named after the key
  std::vector<std::string_view> headers;

  std::string package() const { return "lib" + key; }
};

const ProvidedLibrary kProvidedLibraries[] = {
    {"cublas", "cuBLAS", {"cublas_v2.h", "cublas.h", "cublasLt.h", "cublas_api.h"}},
    {"curand", "cuRAND", {"curand.h", "curand_kernel.h", "curand_mtgp32_host.h"}},
    {"cufft", "cuFFT", {"cufft.h", "cufftXt.h"}}};

}  // namespace

std::string_view absentLibraryHeader(std::string_view output) {
  for (const ProvidedLibrary& library : kProvidedLibraries) {
    for (const std::string_view header : library.headers) {
      if (contains(output, "error: " + std::string(header) + ": No such file")) return header;
    }
  }
  return {};
}

bool fetchLibraryHeader(const Toolkit& toolkit, std::string_view header) {
  for (const ProvidedLibrary& library : kProvidedLibraries) {
    if (std::ranges::count(library.headers, header) == 0 ||
        fs::exists(toolkit.includeDir / header)) {
      continue;
    }
    requireBuilt(library.key + "-headers");
    if (fs::exists(toolkit.includeDir / header)) return true;
    throw Error(
        msg("library.no-headers",
            {{"header", header}, {"library", library.title}, {"package", library.package()}})
            .text());
  }
  return false;
}

std::vector<std::string> librariesCalled(const Toolkit& toolkit, std::string_view linkerOutput,
                                         std::span<const std::string> forbidden,
                                         bool forSimulator) {
  std::vector<std::string> arguments;
  for (const ProvidedLibrary& library : kProvidedLibraries) {
    if (!contains(linkerOutput, "undefined reference to `" + library.key)) continue;
    if (std::ranges::count(forbidden, library.key) != 0) return {};
    arguments.push_back("-l" + library.key);
    if (library.key == "cublas") arguments.emplace_back("-lcublasLt");
    const fs::path file = toolkit.libraryDir / ("lib" + library.key + ".so");
    if (forSimulator || fs::exists(file)) continue;
    requireBuilt(library.key + "-library");
    if (fs::exists(file)) continue;
    throw Error(
        msg("library.no-real-library", {{"library", library.title}, {"package", library.package()}})
            .text());
  }
  // The stand-in for the runtime has these, so a GPU must not need -lcuda for them either.
  for (const std::string call : {"cuTensorMap", "cuInit", "cuGetError"}) {
    if (!forSimulator && contains(linkerOutput, "undefined reference to `" + call)) {
      arguments.emplace_back("-lcuda");
    }
  }
  if (!forSimulator || arguments.empty()) return arguments;
  requireBuilt("libraries");
  return {libraryDir() / "libgridstride-libraries.so"};
}

void prepareLibraries(const Toolkit& toolkit, std::string_view source) {
  for (const ProvidedLibrary& library : kProvidedLibraries) {
    for (const std::string_view header : library.headers) {
      if (!contains(source, "<" + std::string(header) + ">")) continue;
      fetchLibraryHeader(toolkit, header);
      requireBuilt("libraries");
    }
  }
}

bool isLinkedWhenCalled(std::string_view argument) {
  return std::ranges::any_of(kProvidedLibraries, [&](const ProvidedLibrary& library) {
    return argument.starts_with("-l" + library.key);
  });
}

}  // namespace gridstride::toolchain
