// Takes the place of the libc calls that would otherwise hide something from the grader.
#include <dlfcn.h>
#include <strings.h>
#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>

#include "worker/gpu.h"
#include "worker/link.h"
#include "worker/watch.h"

using namespace gridstride::worker;

namespace {

template <class Function>
Function* libcs(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// A large transfer goes straight to a system call, which fails quietly on a device pointer.
void faultIfUnmapped(const void* data, std::size_t size) {
  if (size != 0) static_cast<void>(*static_cast<const volatile char*>(data));
}

}  // namespace

extern "C" {

void exit(int status) noexcept {
  checkGpu();
  request(gridstride::protocol::Request::Exit, {static_cast<std::uint64_t>(status)});
  libcs<void(int)>("exit")(status);
  __builtin_unreachable();
}

// Programs from Windows end with this. Elsewhere the shell does not find it, and they go on.
int system(const char* command) {
  if (command != nullptr && strcasecmp(command, "pause") == 0) return W_EXITCODE(127, 0);
  return libcs<int(const char*)>("system")(command);
}

std::size_t fwrite(const void* data, std::size_t size, std::size_t count, FILE* file) {
  static const auto real =
      libcs<std::size_t(const void*, std::size_t, std::size_t, FILE*)>("fwrite");
  checkWatched(word(data), size * count, false);
  const Unwatched open(word(data), size * count);
  faultIfUnmapped(data, size * count);
  return real(data, size, count, file);
}

std::size_t fread(void* data, std::size_t size, std::size_t count, FILE* file) {
  static const auto real = libcs<std::size_t(void*, std::size_t, std::size_t, FILE*)>("fread");
  checkWatched(word(data), size * count, true);
  const Unwatched open(word(data), size * count);
  faultIfUnmapped(data, size * count);
  return real(data, size, count, file);
}

}  // extern "C"
