#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

namespace gridstride::cases {

void expectBytesFromKernels(const std::function<std::string()>& run, std::size_t elementSize,
                            bool byLibraries = false);

template <class Run>
void expectValuesFromKernels(const Run& run, bool byLibraries) {
  using Result = std::decay_t<decltype(run())>;
  if constexpr (std::is_arithmetic_v<Result>) {
    expectValuesFromKernels([&] { return std::vector<double>{static_cast<double>(run())}; },
                            byLibraries);
  } else {
    constexpr std::size_t kSize = sizeof(typename Result::value_type);
    static_assert(std::is_trivially_copyable_v<typename Result::value_type>);
    const auto bytes = [&] {
      const Result values = run();
      return std::string(reinterpret_cast<const char*>(values.data()), values.size() * kSize);
    };
    expectBytesFromKernels(bytes, kSize, byLibraries);
  }
}

// The result must come from a kernel. `run` calls the student's host code or runs their program,
// checks the result, and returns it: a number, or a vector of plain values.
//
//     expectFromKernels([] {
//       auto c = output<float>("c", n);
//       call("addOnGpu", input("a", a), input("b", b), c, n);
//       EXPECT_THAT(c, ElementsNear(sum(a, b)));
//       return c.values();
//     });
//
// If it passes, it is run up to three times more, with the same random inputs, while what the
// kernels write is spoilt. Those runs fail nothing. A result that does not change with them is a
// `requirement`, and so is one that the host had ready and a kernel only moved. On a GPU, `run` is
// run once.
template <class Run>
void expectFromKernels(const Run& run) {
  expectValuesFromKernels(run, false);
}

// The same for a result that must come from cuBLAS, cuRAND or cuFFT: what those write is spoilt.
template <class Run>
void expectFromLibraries(const Run& run) {
  expectValuesFromKernels(run, true);
}

}  // namespace gridstride::cases
