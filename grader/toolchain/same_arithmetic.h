#pragma once

#include <string>
#include <vector>

// A mark is the same on every machine, so code is compiled for Arm to compute as on x86-64, where a
// plain char is signed and the host fuses no product with a sum.
namespace gridstride::toolchain {

#if defined(__aarch64__)
inline const std::vector<std::string> kSameArithmeticForGcc = {"-fsigned-char",
                                                               "-ffp-contract=off"};
// nvcc asks the host compiler about char with none of our flags, so its own tools are told too.
inline const std::vector<std::string> kSameArithmeticForNvcc = {
    "-Xcompiler=-fsigned-char,-ffp-contract=off", "-Xcudafe=--signed_chars",
    "-Xcicc=--signed_chars"};
#else
inline const std::vector<std::string> kSameArithmeticForGcc, kSameArithmeticForNvcc;
#endif

}  // namespace gridstride::toolchain
