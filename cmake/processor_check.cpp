// Linked into whatever uses a part that was built for AVX2. It runs before every other initialiser
// and calls no inline function, since the linker may have kept that function's AVX2 copy.

#include <cstdio>
#include <cstdlib>

namespace {

[[gnu::constructor(101)]] void checkProcessor() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    return;
  }
  std::fputs(
      "grader: this build needs a processor with AVX2, which this one lacks. Build it again here\n"
      "(in a checkout, remove .gridstride/build), or anywhere with -DGRIDSTRIDE_USE_AVX2=OFF.\n",
      stderr);
  std::_Exit(2);
}

}  // namespace
