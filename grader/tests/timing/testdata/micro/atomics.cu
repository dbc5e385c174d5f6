// The rate of atomic additions, by how many addresses they share and how far apart those lie.
#include "micro.h"

constexpr int kTurns = 8, kBlocks = 512, kThreads = 256;
constexpr double kAtomics = double(kTurns) * kBlocks * kThreads;

enum Choice { kInTurn, kAtRandom, kOneLaneOfWarp };

// The compiler cannot see that lanes share an address, so it does not combine them.
template <class T, bool kUsesOld>
__global__ void addGlobal(T* data, unsigned addresses, int spacing, Choice choice) {
  if (choice == kOneLaneOfWarp && threadIdx.x % 32 != 0) return;
  T total = 0;
  for (int turn = 0; turn < kTurns; ++turn) {
    unsigned i = threadIndex() + turn * threadCount();
    if (choice == kOneLaneOfWarp) i /= 32;
    if (choice == kAtRandom) {
      i *= 0x9e3779b1u;
      i = (i ^ i >> 15) * 0x85ebca77u >> 10;
    }
    T old = atomicAdd(data + size_t(i & (addresses - 1)) * spacing, T(1));
    if (kUsesOld) total += old;
  }
  if (kUsesOld && total == T(12345)) sink = 2;
}

template <class T, bool kUsesOld>
void measureGlobal(Stopwatch& stopwatch, const char* type, void* data) {
  const char* kChoices[] = {"in-turn", "at-random", "one-lane"};
  for (Choice choice : {kInTurn, kAtRandom, kOneLaneOfWarp}) {
    for (int bytesApart : {int(sizeof(T)), 32, 128, 1024}) {
      std::printf("global %s uses_old=%d %s bytes_apart=%d atomics=%.0f us_by_addresses", type,
                  kUsesOld, kChoices[choice], bytesApart,
                  choice == kOneLaneOfWarp ? kAtomics / 32 : kAtomics);
      for (unsigned addresses : {1, 2, 8, 32, 256, 4096, 65536}) {
        auto launch = [&] {
          addGlobal<T, kUsesOld><<<kBlocks, kThreads>>>(static_cast<T*>(data), addresses,
                                                        bytesApart / sizeof(T), choice);
        };
        std::printf(" %u=%.1f", addresses,
                    stopwatch
                        .time(
                            Cache::kCold, 3, [] {}, launch)
                        .median);
      }
      std::printf("\n");
    }
  }
}

constexpr int kSharedTurns = 64;

// `amount` is 0 for a literal 1, for which the card has an instruction of its own.
template <class T>
__global__ void addShared(unsigned addresses, int spacing, int amount) {
  __shared__ T data[1024];
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) data[i] = 0;
  __syncthreads();
  T* mine = &data[(threadIdx.x & (addresses - 1)) * spacing];
  long long start = clock64();
  if (amount == 0) {
    for (int turn = 0; turn < kSharedTurns; ++turn) atomicAdd(mine, T(1));
  } else {
    for (int turn = 0; turn < kSharedTurns; ++turn) atomicAdd(mine, T(amount));
  }
  stopClock(start);
  sink = data[0];
}

template <class T>
void measureShared(const char* type, int amount) {
  for (int threads : {32, 256, 1024}) {
    std::printf("shared %s threads=%d cycles_per_request_by_addresses", type, threads);
    auto cost = [&](unsigned addresses, int spacing) {
      for (int i = 0; i < 2; ++i) addShared<T><<<1, threads>>>(addresses, spacing, amount);
      return cycles() / kSharedTurns / (threads / 32);
    };
    for (unsigned addresses : {1, 2, 8, 32, 1024})
      std::printf(" %u=%.1f", addresses, cost(addresses, 1));
    std::printf(" 32_in_one_bank=%.1f\n", cost(32, 32));
  }
}

int main() {
  Stopwatch stopwatch;
  void* data = deviceArray<char>(64 << 20);
  measureGlobal<int, false>(stopwatch, "int", data);
  measureGlobal<int, true>(stopwatch, "int", data);
  measureGlobal<float, false>(stopwatch, "float", data);
  measureGlobal<double, false>(stopwatch, "double", data);
  measureShared<int>("int-literal-1", 0);
  measureShared<int>("int", 3);
  measureShared<float>("float", 3);
  measureShared<double>("double", 3);
}
