#include "cuda/libraries/library_state.h"

#include <dlfcn.h>

#include <string>

#include "base/error.h"
#include "base/layout.h"

namespace gridstride::cuda {

LibraryState& LibraryState::of(State& state) {
  if (state.libraries) return *state.libraries;
  void* module = dlopen((libraryDir() / "libgridstride-numerics.so").c_str(), RTLD_NOW);
  void* make = module != nullptr ? dlsym(module, "gridstrideMakeNumerics") : nullptr;
  if (make == nullptr)
    throw Error(std::string("cannot load the libraries' numerics: ") + dlerror());
  state.libraries = std::make_shared<LibraryState>();
  state.libraries->numerics.reset(reinterpret_cast<decltype(&gridstrideMakeNumerics)>(make)());
  return *state.libraries;
}

}  // namespace gridstride::cuda
