#pragma once

#include <fmt/core.h>

#include <random>
#include <string>
#include <vector>

namespace gridstride::device::quick {

// Writes kernels of random statements, with KernelFile's parameters. Whether one has a mistake
// often depends on the shape that it is launched with. Every loop ends.
class MadeUpKernels {
 public:
  static constexpr int kInts = 1 << 14;

  explicit MadeUpKernels(unsigned seed) : random_(seed) {}

  std::string file(int kernels) {
    std::string text = kPreamble;
    for (int k = 0; k < kernels; ++k) text += kernel(k);
    return text;
  }

 private:
  static constexpr const char* kPreamble = R"(
struct Two { int a, b; };
__device__ Two swapped(Two t, int k) { if (k & 1) return {t.b, t.a + k}; t.b ^= k; return t; }
__device__ void bump(Two& t, int k) { for (int j = 0; j < (k & 3); ++j) t.a += t.b + j; }
__device__ int* either(int* p, int* q, int k) { return k & 2 ? p : q; }
__device__ void meet() { __syncthreads(); }
)";

  int below(int count) { return random_() % count; }
  std::string oneOf(const std::vector<std::string>& choices) {
    return choices[below(choices.size())];
  }
  // Now and then, what is likely to be a mistake.
  std::string mostly(const std::vector<std::string>& safe, const std::vector<std::string>& risky) {
    return oneOf(below(14) == 0 ? risky : safe);
  }

  std::string variable() { return oneOf({"a", "b", "c", "two.a", "two.b"}); }
  std::string ownIndex() {
    return mostly({"i"}, {"t", "i / 2", "i + 1", "(i ^ 1)", "i * 3", "i - 1"});
  }
  std::string anyIndex() {
    return mostly({"i", "t", "0", "(long)threadIdx.x * 33 + threadIdx.y", "i / 8", "(a & 1023)",
                   "2000 - t", "(size_t)blockIdx.x + (unsigned)t * 2", "i % 7"},
                  {"i - 1", "i * 5", "a", "(unsigned)(t - 1)"});
  }

  std::string value(int depth) {
    if (depth == 0) {
      return mostly({"a", "b", "c", "t", "i", "n", "two.a", "two.b", "3", "-70"},
                    {"late", "own[3]"});
    }
    const std::string x = value(depth - 1), y = value(below(depth));
    switch (below(12)) {
      case 0: return fmt::format("in[{}]", anyIndex());
      case 1: return fmt::format("((const signed char*)in)[{}]", anyIndex());
      case 2: return fmt::format("((const int4*)in)[({}) & 2047].z", anyIndex());
      case 3: return fmt::format("out[{}]", ownIndex());
      case 4: return fmt::format("own[({}) & 1]", x);
      case 5: return fmt::format("(int)(sqrtf(({}) & 255) * 0.3f + (({}) & 63) * 1.5)", x, y);
      case 6: return fmt::format("(int)(((long long)({}) * 1234567 + {}) >> 9)", x, y);
      case 7: return fmt::format("({} ? {} : {})", condition(), x, y);
      default: return fmt::format("({} {} {})", x, oneOf({"+", "-", "*", "^", "&"}), y);
    }
  }

  std::string condition() {
    return oneOf(
        {"t < 40", "t & 1", "blockIdx.x & 1", "a > b", "t % 5 == 0 || c & 4", "i < n && b & 2"});
  }

  // All of a block's threads come to these.
  std::string together() {
    const std::string barrier =
        mostly({"__syncthreads();", "meet();"}, {"", "if (t < 48) meet();"});
    const std::string cell =
        mostly({"t", "(t + 1) % size", "size - 1 - t", "t / 4", "0"}, {"t + 1"});
    switch (below(6)) {
      case 0: return fmt::format("a += __shfl_xor_sync(~0U, {}, {});", value(1), 1 + below(20));
      case 1: return fmt::format("b ^= __ballot_sync(~0U, {});", condition());
      case 2:
        return fmt::format(
            "tile[t] = 0; meet(); atomicAdd(&tile[(a & 63) % size], b); {} c += tile[{}]; meet();",
            barrier, cell);
      case 3: return fmt::format("out[i] = a; {} b += out[i - t + {}]; meet();", barrier, cell);
      case 4:
        return fmt::format("((short*)tile)[t] = a; {} b += ((char*)tile)[{}]; meet();", barrier,
                           cell);
      default:
        return fmt::format("for (int k = 0; k < 2; ++k) {{ tile[t] = {}; {} c += tile[{}]; {} }}",
                           value(1), barrier, cell, mostly({"meet();"}, {""}));
    }
  }

  std::string statement(int depth, bool inLoop) {
    switch (below(depth == 0 ? 10 : 14)) {
      case 0: return fmt::format("out[{}] {} {};", ownIndex(), oneOf({"=", "+="}), value(1));
      case 1: return fmt::format("two = swapped(two, {});", value(1));
      case 2: return fmt::format("bump(two, {});", value(0));
      case 3:
        return fmt::format("own[({}) & {}] = {};", value(0), mostly({"1", "3"}, {"7"}), value(1));
      case 4: return fmt::format("*either(&own[0], &own[1], n) += {};", value(0));
      case 5:
        return oneOf({"atomicAdd((float*)out + 16000 + (a & 3), 0.1f * (b & 1023));",
                      "c = atomicAdd(&out[16010], t);", "atomicMax(&out[16020 + t % 3], b);",
                      "atomicAdd(&out[16020], 1);", "out[16030] = n;", "out[16030 + t % 2] = 7;"});
      case 6: return inLoop ? oneOf({"if (a & 1) break;", "if (b & 4) continue;"}) : "late = a;";
      case 7: return "{ int old = a; a = b; b = old; }";
      case 8:
      case 9: return fmt::format("{} = {};", variable(), value(2));
      case 10:
      case 11:
        return fmt::format(
            "for (int k{0} = 0, end{0} = ({1}) & 3; k{0} < end{0}; ++k{0}) {{ c += k{0}; {2} }}",
            depth, value(0), statements(depth - 1, true));
      default:
        return fmt::format("if ({}) {{ {} }} else {{ {} }}", condition(),
                           statements(depth - 1, inLoop), statements(depth - 1, inLoop));
    }
  }

  std::string statements(int depth, bool inLoop) {
    std::string text;
    for (int count = 1 + below(2); count > 0; --count) text += statement(depth, inLoop) + "\n";
    return text;
  }

  std::string kernel(int number) {
    std::string body;
    for (int count = 0; count < 4; ++count)
      body += (below(3) == 0 ? together() : statement(2, false)) + "\n";
    return fmt::format(R"(
extern "C" __global__ void made{}(int* out, const int* in, int n) {{
  __shared__ int tile[256];
  const int size = blockDim.x * blockDim.y, t = threadIdx.y * blockDim.x + threadIdx.x;
  const int i = (blockIdx.y * gridDim.x + blockIdx.x) * size + t;
  int a = in[i] * 37, b = t * t, c = 1, late, own[4];
  Two two{{i, 5}};
  own[0] = own[1] = b;
  {}
  if ({}) return;
  out[{}] = a + b + c + two.a + two.b + own[1];
}})",
                       number, body, condition(), ownIndex());
  }

  std::mt19937 random_;
};

}  // namespace gridstride::device::quick
