// Takes the place of what a program seeds its generators with, so that a mark cannot vary.
#include "cuda/worker/randomness.h"

#include <sys/random.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <random>

#include "cuda/worker/link.h"
#include "cuda/worker/own_heap.h"

namespace gridstride::worker {
namespace {

constexpr pid_t kProcessId = 4242;

bool isFixed = false;
SpinLock randomLock;

std::uint32_t next() {
  const std::lock_guard held(randomLock);
  return lasting<std::mt19937>()();
}

void fill(void* data, std::size_t size) {
  for (std::size_t at = 0; at < size; at += sizeof(std::uint32_t)) {
    const std::uint32_t value = next();
    std::memcpy(static_cast<char*>(data) + at, &value, std::min(size - at, sizeof value));
  }
}

pid_t realProcessId() { return libcs<pid_t()>("getpid")(); }

}  // namespace

void useFixedRandomness() { isFixed = true; }

void fixIfRandom(int file, void* data, std::size_t size) {
  struct stat status = {};
  if (!isFixed || OwnHeap::active() || fstat(file, &status) != 0 || !S_ISCHR(status.st_mode))
    return;
  // Linux's numbers for /dev/random and /dev/urandom.
  if (status.st_rdev == makedev(1, 8) || status.st_rdev == makedev(1, 9)) fill(data, size);
}

}  // namespace gridstride::worker

using namespace gridstride::worker;

extern "C" {

// std::random_device's operator()
unsigned _ZNSt13random_device9_M_getvalEv(void* device) {
  static const auto real = libcs<unsigned(void*)>(__func__);
  return isFixed ? next() : real(device);
}

ssize_t getrandom(void* data, std::size_t size, unsigned flags) {
  if (!isFixed) return libcs<decltype(getrandom)>(__func__)(data, size, flags);
  fill(data, size);
  return static_cast<ssize_t>(size);
}

int getentropy(void* data, std::size_t size) { return getrandom(data, size, 0) < 0 ? -1 : 0; }

std::uint32_t arc4random() noexcept {
  std::uint32_t value = 0;
  return getentropy(&value, sizeof value) == 0 ? value : next();
}

pid_t getpid() noexcept { return isFixed ? kProcessId : realProcessId(); }

int kill(pid_t process, int signal) noexcept {
  const pid_t meant = isFixed && process == kProcessId ? realProcessId() : process;
  return libcs<int(pid_t, int)>(__func__)(meant, signal);
}

}  // extern "C"
