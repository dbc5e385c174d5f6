// The latency and the throughput of a multiprocessor's units, in its own cycles.
#include "micro.h"

constexpr int kSteps = 1024;

template <class Operation, int kChains>
__global__ void __launch_bounds__(1024) repeat(int seed) {
  using T = typename Operation::Type;
  T x[kChains], y = T(seed + threadIdx.x % 2);
  for (int k = 0; k < kChains; ++k) x[k] = T(seed + k + threadIdx.x);
  __syncthreads();
  long long start = clock64();
#pragma unroll 32
  for (int step = 0; step < kSteps; ++step) {
#pragma unroll
    for (int k = 0; k < kChains; ++k) x[k] = Operation::apply(x[k], y);
  }
  stopClock(start);
  for (int k = 0; k < kChains; ++k) sink = x[k] > y;
}

// Latency is that of one warp with one chain. Throughput is that of 32 warps with four.
template <class Operation>
void measure(const char* name) {
  for (int i = 0; i < 2; ++i) repeat<Operation, 1><<<1, 32>>>(3);
  double latency = cycles() / kSteps;
  for (int i = 0; i < 2; ++i) repeat<Operation, 4><<<1, 1024>>>(3);
  std::printf("operation %-16s latency_cycles=%.1f lanes_per_cycle=%.2f\n", name, latency,
              1024.0 * 4 * kSteps / cycles());
}

#define OPERATION(Name, T, expression)                         \
  struct Name {                                                \
    using Type = T;                                            \
    static __device__ T apply(T x, T y) { return expression; } \
  }

#define INSTRUCTION(Name, T, constraint, text)                \
  struct Name {                                               \
    using Type = T;                                           \
    static __device__ T apply(T x, T y) {                     \
      asm volatile(text : "+" constraint(x) : constraint(y)); \
      return x;                                               \
    }                                                         \
  }

INSTRUCTION(FloatFma, float, "f", "fma.rn.f32 %0, %0, %1, %1;");
INSTRUCTION(FloatAdd, float, "f", "add.rn.f32 %0, %0, %1;");
INSTRUCTION(DoubleFma, double, "d", "fma.rn.f64 %0, %0, %1, %1;");
INSTRUCTION(Half2Fma, unsigned, "r", "fma.rn.f16x2 %0, %0, %1, %1;");
INSTRUCTION(IntMad, unsigned, "r", "mad.lo.u32 %0, %0, %0, %1;");
INSTRUCTION(IntMulHigh, unsigned, "r", "mul.hi.u32 %0, %0, %1;");
INSTRUCTION(FunnelShift, unsigned, "r", "shf.l.wrap.b32 %0, %0, %1, %0;");
INSTRUCTION(Popc, unsigned, "r", "popc.b32 %0, %0;");
INSTRUCTION(Ex2, float, "f", "ex2.approx.ftz.f32 %0, %0;");
INSTRUCTION(Rsqrt, float, "f", "rsqrt.approx.ftz.f32 %0, %0;");
INSTRUCTION(Sin, float, "f", "sin.approx.ftz.f32 %0, %0;");
OPERATION(AddThenXor, unsigned, (x + y) ^ 0x5555);
OPERATION(LongMad, unsigned long long, x* x + y);
OPERATION(ToIntAndBack, float, float(int(x) ^ 1));
OPERATION(ViaDouble, float, float(double(x) + 0.1));
OPERATION(FloatDivide, float, y / x + 1);
OPERATION(FloatSqrt, float, sqrtf(x) + y);
OPERATION(DoubleDivide, double, y / x + 1);
OPERATION(DoubleSqrt, double, sqrt(x) + y);
OPERATION(IntDivide, unsigned, 0x7fffffffu / x + y);
OPERATION(IntModulo, unsigned, x % y + 0x12345678);
OPERATION(LongDivide, unsigned long long, 0x7fffffffffffffffull / x + y);
OPERATION(Expf, float, expf(-x));
OPERATION(Logf, float, logf(x) + y);
OPERATION(Sinf, float, sinf(x) + y);
OPERATION(Exp, double, exp(-x));
OPERATION(Shuffle, unsigned, __shfl_sync(~0u, x, x));
OPERATION(Ballot, unsigned, __ballot_sync(~0u, x > y));
OPERATION(Redux, unsigned, __reduce_add_sync(~0u, x ^ y));

enum Mma { kHalf, kTf32, kInt8, kDouble };

template <Mma kKind, int kChains>
__global__ void __launch_bounds__(1024) repeatMma(unsigned a) {
  unsigned d[kChains][4];
  double wide[kChains][2];
  for (int k = 0; k < kChains; ++k) {
    for (int i = 0; i < 4; ++i) wide[k][i / 2] = d[k][i] = a + 4 * k + i;
  }
  __syncthreads();
  long long start = clock64();
#define MMA(form)                                                                                \
  asm volatile("mma.sync.aligned." form " {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};" \
               : "+r"(d[k][0]), "+r"(d[k][1]), "+r"(d[k][2]), "+r"(d[k][3])                      \
               : "r"(a))
#pragma unroll 16
  for (int step = 0; step < kSteps; ++step) {
#pragma unroll
    for (int k = 0; k < kChains; ++k) {
      if (kKind == kHalf) MMA("m16n8k16.row.col.f32.f16.f16.f32");
      if (kKind == kTf32) MMA("m16n8k8.row.col.f32.tf32.tf32.f32");
      if (kKind == kInt8) MMA("m16n8k32.row.col.s32.s8.s8.s32");
      if (kKind == kDouble) {
        asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%2}, {%0,%1};"
                     : "+d"(wide[k][0]), "+d"(wide[k][1])
                     : "d"(double(a)));
      }
    }
  }
  stopClock(start);
  for (int k = 0; k < kChains; ++k) sink = kKind == kDouble ? unsigned(wide[k][0]) : d[k][0];
}

template <Mma kKind>
void measureMma(const char* name, int products) {
  for (int i = 0; i < 2; ++i) repeatMma<kKind, 1><<<1, 32>>>(0x3c003c00);
  double latency = cycles() / kSteps;
  for (int i = 0; i < 2; ++i) repeatMma<kKind, 4><<<1, 1024>>>(0x3c003c00);
  std::printf("mma %-16s latency_cycles=%.1f products_per_cycle=%.0f\n", name, latency,
              32.0 * 4 * kSteps * products / cycles());
}

__global__ void barriers() {
  long long start = clock64();
#pragma unroll 32
  for (int step = 0; step < kSteps; ++step) __syncthreads();
  stopClock(start);
}

__global__ void loopTurns(int turns) {
  float x = threadIdx.x;
  long long start = clock64();
#pragma unroll 1
  for (int turn = 0; turn < turns; ++turn) x = x * x + 1;
  stopClock(start);
  sink = x;
}

template <bool kWholeCard>
__global__ void fences(int* data) {
  long long start = clock64();
  for (int step = 0; step < kSteps; ++step) {
    data[threadIdx.x] = step;
    kWholeCard ? __threadfence() : __threadfence_block();
  }
  stopClock(start);
}

int main() {
  measure<FloatFma>("fma.f32");
  measure<FloatAdd>("add.f32");
  measure<DoubleFma>("fma.f64");
  measure<Half2Fma>("fma.f16x2");
  measure<IntMad>("mad.lo.u32");
  measure<IntMulHigh>("mul.hi.u32");
  measure<FunnelShift>("shf");
  measure<AddThenXor>("add+xor");
  measure<LongMad>("mad.lo.u64");
  measure<Popc>("popc");
  measure<Ex2>("ex2.approx");
  measure<Rsqrt>("rsqrt.approx");
  measure<Sin>("sin.approx");
  measure<ToIntAndBack>("f2i+xor+i2f");
  measure<ViaDouble>("f2d+add+d2f");
  measure<FloatDivide>("div.rn.f32+add");
  measure<FloatSqrt>("sqrt.rn.f32+add");
  measure<DoubleDivide>("div.rn.f64+add");
  measure<DoubleSqrt>("sqrt.rn.f64+add");
  measure<IntDivide>("div.u32+add");
  measure<IntModulo>("rem-fixed+add");
  measure<LongDivide>("div.u64+add");
  measure<Expf>("expf");
  measure<Logf>("logf+add");
  measure<Sinf>("sinf+add");
  measure<Exp>("exp");
  measure<Shuffle>("shfl");
  measure<Ballot>("setp+ballot");
  measure<Redux>("xor+redux");
  measureMma<kHalf>("m16n8k16.f16", 16 * 8 * 16);
  measureMma<kTf32>("m16n8k8.tf32", 16 * 8 * 8);
  measureMma<kInt8>("m16n8k32.s8", 16 * 8 * 32);
  measureMma<kDouble>("m8n8k4.f64", 8 * 8 * 4);

  Stopwatch stopwatch;
  for (int threads = 32; threads <= 1024; threads *= 2) {
    for (int i = 0; i < 2; ++i) barriers<<<1, threads>>>();
    double alone = cycles() / kSteps;
    int resident = std::min(32, 2048 / threads);
    barriers<<<kMultiprocessors * resident, threads>>>();
    std::printf("barrier threads=%d cycles_alone=%.1f cycles_with_%d_resident=%.1f\n", threads,
                alone, resident, cycles() / kSteps);
  }
  for (int threads : {32, 128, 1024}) {
    loopTurns<<<1, threads>>>(kSteps);
    std::printf("rolled-loop-of-one-fma threads=%d cycles_per_turn=%.1f\n", threads,
                cycles() / kSteps);
  }
  int* data = deviceArray<int>(32);
  fences<false><<<1, 32>>>(data);
  std::printf("store+threadfence_block cycles=%.1f\n", cycles() / kSteps);
  fences<true><<<1, 32>>>(data);
  std::printf("store+threadfence cycles=%.1f\n", cycles() / kSteps);

  float us = stopwatch.median(Cache::kCold, [] { loopTurns<<<1, 32>>>(1 << 20); });
  std::printf("clock mhz=%.0f\n", cycles() / us);
}
