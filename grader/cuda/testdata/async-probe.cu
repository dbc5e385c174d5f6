// Prints what a card does with mbarriers, bulk copies and tensor maps. Nothing waits without end.
// ./async-probe  lists the scenarios,  ./async-probe NAME  runs one.
#include <cuda.h>

#include <cstdio>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#define SHOW(...) std::printf("  %-60s %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

using Word = unsigned long long;
constexpr int kTileBytes = 4096, kTensorBytes = 1 << 15;

__device__ unsigned at(const void* shared) { return __cvta_generic_to_shared(shared); }

__device__ bool hasParity(unsigned barrier, unsigned parity) {
  unsigned done;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
               : "=r"(done) : "r"(barrier), "r"(parity) : "memory");
  return done;
}

template <class T>
static T* managed(size_t count) {
  T* memory;
  cudaMallocManaged(&memory, count * sizeof(T));
  std::memset(static_cast<void*>(memory), 0, count * sizeof(T));
  return memory;
}

static unsigned hashOf(const void* bytes, size_t count) {
  unsigned hash = 2166136261;
  for (size_t k = 0; k < count; ++k) hash = (hash ^ static_cast<const unsigned char*>(bytes)[k]) * 16777619;
  return hash;
}

enum Operation { Init, Arrive, NoComplete, Drop, Expect, ArriveExpect, Complete, Copies, CopiesNoInc };
struct Step {
  Operation operation;
  unsigned count;
  Word word, token;
  unsigned pending, parities, tokenDone;
};

#define WITH_TOKEN(text) asm volatile(text " %0, [%1], %2;" : "=l"(token) : "r"(b), "r"(count) : "memory"); break
#define PLAIN(text) asm volatile(text " [%0], %1;" ::"r"(b), "r"(count) : "memory"); break

// Block k plays the steps up to k. A barrier's word can be read only once it is invalidated.
__global__ void play(Step* steps) {
  __shared__ Word barrier;
  const unsigned b = at(&barrier);
  Word token = 0;
  for (int k = 0; k <= blockIdx.x; ++k) {
    const unsigned count = steps[k].count;
    token = 0;
    switch (steps[k].operation) {
      case Init: PLAIN("mbarrier.init.shared.b64");
      case Arrive: WITH_TOKEN("mbarrier.arrive.shared.b64");
      case NoComplete: WITH_TOKEN("mbarrier.arrive.noComplete.shared.b64");
      case Drop: WITH_TOKEN("mbarrier.arrive_drop.shared.b64");
      case Expect: PLAIN("mbarrier.expect_tx.relaxed.cta.shared.b64");
      case ArriveExpect: WITH_TOKEN("mbarrier.arrive.expect_tx.shared.b64");
      case Complete: PLAIN("mbarrier.complete_tx.relaxed.cta.shared.b64");
      case Copies: asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(b) : "memory"); break;
      case CopiesNoInc: asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(b) : "memory");
    }
    __nanosleep(5000);
  }
  Step& own = steps[blockIdx.x];
  own.token = token;
  own.parities = hasParity(b, 0) + 2 * hasParity(b, 1);
  if (own.operation == NoComplete) asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(own.pending) : "l"(token));
  asm volatile("{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
               : "=r"(own.tokenDone) : "r"(b), "l"(token) : "memory");
  asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(b) : "memory");
  __nanosleep(5000);
  own.word = *static_cast<volatile Word*>(&barrier);
}

static void playAll(const std::vector<Step>& script) {
  Step* steps = managed<Step>(script.size());
  std::memcpy(steps, script.data(), script.size() * sizeof(Step));
  play<<<script.size(), 1>>>(steps);
  SHOW(cudaDeviceSynchronize());
  if (cudaGetLastError() != cudaSuccess) return;
  for (const Step* s = steps; s != steps + script.size(); ++s) {
    std::printf("  %d %7u word=%016llx token=%016llx parities=%u done=%u pending=%u\n", s->operation, s->count,
                s->word, s->token, s->parities, s->tokenDone, s->pending);
  }
}

static void barriers() {
  playAll({{Init, 1}, {Arrive, 1}, {Arrive, 1}, {Init, 1048575}, {Arrive, 1000}, {Init, 3}, {Arrive, 1},
           {Arrive, 2}, {Arrive, 3}, {Init, 5}, {NoComplete, 2}, {NoComplete, 1}, {Drop, 1}, {Arrive, 1},
           {Arrive, 4}, {Copies}, {CopiesNoInc}, {Init, 1}, {NoComplete, 1}});
  playAll({{Init, 1}, {ArriveExpect, 256}, {Complete, 16}, {Complete, 240}, {Complete, 64}, {ArriveExpect, 64},
           {Expect, 1}, {Expect, 1048574}, {Complete, 1048575}, {Arrive, 1}, {ArriveExpect, 16}, {Complete, 32},
           {Expect, 16}, {Init, 2}, {ArriveExpect, 32}, {Complete, 32}, {ArriveExpect, 0}});
}

// The arguments of cuTensorMapEncodeTiled, and of a copy. The defaults are 64 by 64 shorts, in
// boxes of 8 by 8.
struct Copy {
  int type = CU_TENSOR_MAP_DATA_TYPE_UINT16;
  unsigned rank = 2;
  char* address = nullptr;
  cuuint64_t size[6] = {64, 64, 1, 1, 1, 1}, strides[5] = {128, 8192, 8192, 8192, 8192};
  cuuint32_t box[6] = {8, 8, 1, 1, 1, 1}, steps[6] = {1, 1, 1, 1, 1, 1};
  int interleave = 0, swizzle = 0, promotion = 0, fill = 0;

  enum { Load, Store, Add, Min, Max, Inc, Xor, RangeLoad, RangeAdd } deed = Load;
  int at[5] = {}, coordinates = 0;
  unsigned offset = 0, bytes = 0;

  CUresult encode(CUtensorMap* map) const {
    void* call = nullptr;
    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &call, 12000, cudaEnableDefault);
    return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(call)(
        map, CUtensorMapDataType(type), rank, address, size, strides, box, steps, CUtensorMapInterleave(interleave),
        CUtensorMapSwizzle(swizzle), CUtensorMapL2promotion(promotion), CUtensorMapFloatOOBfill(fill));
  }
  void shape(unsigned width, unsigned height, int withSwizzle = 0) { box[0] = width, box[1] = height, swizzle = withSwizzle; }
  void corner(int x, int y, int z = 0, int w = 0, int v = 0) { at[0] = x, at[1] = y, at[2] = z, at[3] = w, at[4] = v; }
  void elements(int newType, unsigned width) { type = newType, size[0] = 128 / width, box[0] = 64 / width; }
  void dimensions(unsigned count) {
    rank = count;
    for (unsigned k = 1; k < 5; ++k) size[k] = 3, box[k] = 2, strides[k - 1] = k == 1 ? 144 : 3 * strides[k - 2] + 16;
  }
};

#define OPERANDS ::"r"(tile), "l"(map), "r"(b), "r"(c.at[0]), "r"(c.at[1]), "r"(c.at[2]), "r"(c.at[3]), "r"(c.at[4]) : "memory"
#define LOAD(rank, corner) \
  asm volatile("cp.async.bulk.tensor." rank ".shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {" corner "}], [%2];" OPERANDS)
#define STORE(name, rank, how, corner) \
  asm volatile(name ".bulk.tensor." rank ".global.shared::cta" how ".bulk_group [%1, {" corner "}], [%0];" OPERANDS)

__device__ void issue(const CUtensorMap* map, const Copy& c, unsigned tile, unsigned b) {
  const int rank = c.coordinates != 0 ? c.coordinates : c.rank;
  if (c.deed == c.Load && rank == 1) LOAD("1d", "%3");
  if (c.deed == c.Load && rank == 2) LOAD("2d", "%3, %4");
  if (c.deed == c.Load && rank == 3) LOAD("3d", "%3, %4, %5");
  if (c.deed == c.Load && rank == 4) LOAD("4d", "%3, %4, %5, %6");
  if (c.deed == c.Load && rank == 5) LOAD("5d", "%3, %4, %5, %6, %7");
  if (c.deed == c.Store && rank == 1) STORE("cp.async", "1d", "", "%3");
  if (c.deed == c.Store && rank == 2) STORE("cp.async", "2d", "", "%3, %4");
  if (c.deed == c.Store && rank == 5) STORE("cp.async", "5d", "", "%3, %4, %5, %6, %7");
  if (c.deed == c.Add) STORE("cp.reduce.async", "2d", ".add", "%3, %4");
  if (c.deed == c.Min) STORE("cp.reduce.async", "2d", ".min", "%3, %4");
  if (c.deed == c.Max) STORE("cp.reduce.async", "2d", ".max", "%3, %4");
  if (c.deed == c.Inc) STORE("cp.reduce.async", "2d", ".inc", "%3, %4");
  if (c.deed == c.Xor) STORE("cp.reduce.async", "2d", ".xor", "%3, %4");
  if (c.deed == c.RangeLoad) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                 ::"r"(tile), "l"(c.address + c.at[0]), "r"(c.bytes), "r"(b) : "memory");
  }
  if (c.deed == c.RangeAdd) {
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%1], [%0], %2;"
                 ::"r"(tile), "l"(c.address), "r"(c.bytes) : "memory");
  }
}

// The tile starts as `contents`, and ends there. Its last word is the barrier's, which counts the
// bytes that came.
__device__ void copyTile(const CUtensorMap* map, const Copy& c, Word* contents) {
  __shared__ alignas(1024) Word tile[kTileBytes / 8];
  __shared__ Word barrier;
  for (int k = threadIdx.x; k < kTileBytes / 8; k += 32) tile[k] = contents[k];
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  if (threadIdx.x == 0) {
    asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(at(&barrier)) : "memory");
    issue(map, c, at(tile) + c.offset, at(&barrier));
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
    for (int k = 0; k < 20; ++k) __nanosleep(100000);
    asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(at(&barrier)) : "memory");
    __nanosleep(5000);
    contents[kTileBytes / 8] = *static_cast<volatile Word*>(&barrier);
  }
  __syncthreads();
  for (int k = threadIdx.x; k < kTileBytes / 8; k += 32) contents[k] = tile[k];
}

enum Place { Parameter, Constant, Global, Local, Misaligned, Zeros };
__constant__ CUtensorMap constantMap;

__global__ void withMap(const __grid_constant__ CUtensorMap map, const char* inGlobal, Place place, Copy c, Word* contents) {
  CUtensorMap own;
  if (place == Local) own = map;
  copyTile(place == Parameter ? &map : place == Constant ? &constantMap : place == Local ? &own
                                     : reinterpret_cast<const CUtensorMap*>(inGlobal), c, contents);
}

static void scramble(void* bytes, size_t count, unsigned seed) {
  const unsigned edges[] = {0x3f801000, 0x3f803000, 0x00000001, 0x807fffff, 0x7f7fffff, 0x7f800001, 0x80000000, 0x00400000};
  for (size_t k = 0; k < count / 4; ++k) {
    seed = seed * 1664525 + 1013904223;
    static_cast<unsigned*>(bytes)[k] = k < 16 ? edges[(k + k / 8 * count / 4096) % 8] : seed ^ seed >> 15;
  }
}

static void copy(const char* title, Copy c, Place place = Parameter) {
  static char *tensor = nullptr, *maps = nullptr;
  static Word* contents = managed<Word>(kTileBytes / 8 + 1);
  static char before[kTensorBytes], after[kTensorBytes];
  if (tensor == nullptr) cudaMalloc(&tensor, kTensorBytes), cudaMalloc(&maps, 256), scramble(before, kTensorBytes, 1);
  cudaMemcpy(tensor, before, kTensorBytes, cudaMemcpyHostToDevice);
  scramble(contents, kTileBytes, 2);
  c.address = tensor;
  CUtensorMap map{};
  if (place != Zeros && c.encode(&map) != CUDA_SUCCESS) std::printf("  not encoded\n");
  char* inGlobal = maps + (place == Misaligned ? 16 : 0);
  cudaMemcpy(inGlobal, &map, sizeof map, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(constantMap, &map, sizeof map);
  withMap<<<1, 32>>>(map, inGlobal, place, c, contents);
  const cudaError_t status = cudaMemcpy(after, tensor, kTensorBytes, cudaMemcpyDeviceToHost);
  if (status != cudaSuccess) return void(std::printf("  %s: %s\n", title, cudaGetErrorName(status)));
  std::printf("  %s: bytes=%llu tile=%08x tensor=%08x\n", title, contents[kTileBytes / 8] >> 21 & 0x1fffff,
              hashOf(contents, kTileBytes), hashOf(after, kTensorBytes));
}

#define COPY(...) { Copy c; __VA_ARGS__; copy(#__VA_ARGS__, c); }

static void boxes() {
  for (int s = 0; s <= 3; ++s) {
    const unsigned width = s != 0 ? 8 << s : 32;
    COPY(c.shape(width, 1024 / width, s));
    COPY(c.shape(width, 512 / width, s), c.corner(0, 1), c.offset = 384);
    COPY(c.shape(width / 2, 8, s), c.corner(8, 0));
    COPY(c.shape(width, 9, s), c.size[0] = 61, c.corner(48, 60));
    COPY(c.shape(width, 8, s), c.deed = c.Store);
    COPY(c.shape(width / 2, 5, s), c.deed = c.Store, c.offset = 128);
  }
  COPY(c.shape(24, 8, 3));
  COPY(c.shape(16, 4), c.size[0] = 61, c.corner(-8, -2));
  COPY(c.shape(16, 4), c.corner(800, 900));
  COPY(c.shape(16, 4), c.size[0] = 61, c.corner(56, 62), c.deed = c.Store);
  COPY(c.shape(16, 7), c.steps[0] = 2, c.steps[1] = 3, c.corner(0, 1));
  COPY(c.shape(16, 7), c.steps[1] = 3, c.corner(0, -4));
  COPY(c.shape(16, 7), c.steps[1] = 2, c.corner(8, 59), c.deed = c.Store);
  COPY(c.rank = 1, c.size[0] = 301, c.box[0] = 128, c.corner(200, 0));
  COPY(c.rank = 1, c.size[0] = 301, c.box[0] = 128, c.corner(200, 0), c.deed = c.Store);
  COPY(c.dimensions(3), c.corner(8, 1, 2));
  COPY(c.dimensions(4), c.shape(32, 2, 2), c.corner(40, -1, 1, 2));
  COPY(c.dimensions(5), c.steps[3] = 2, c.box[3] = 3, c.corner(16, 1, 0, 0, -1));
  COPY(c.dimensions(5), c.shape(16, 3, 1), c.corner(56, 1, 2, 0, 1), c.deed = c.Store);
  COPY(c.deed = c.RangeLoad, c.bytes = 2064, c.offset = 16, c.corner(48, 0));
  COPY(c.deed = c.RangeLoad, c.bytes = 0);
  copy("in constant memory", {}, Constant);
  copy("in global memory", {}, Global);
}

static void types() {
  const unsigned widths[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
  for (int type = 0; type < 13; ++type) {
    std::printf("  type %d\n", type);
    COPY(c.elements(type, widths[type]), c.fill = type >= 6, c.size[0] = 40 / widths[type], c.size[1] = 7);
    COPY(c.elements(type, widths[type]), c.deed = c.Store);
    if (type >= 2 && type != 5) COPY(c.elements(type, widths[type]), c.deed = c.Add);
    if ((type >= 2 && type <= 6) || type == 9) {
      COPY(c.elements(type, widths[type]), c.deed = c.Min);
      COPY(c.elements(type, widths[type]), c.deed = c.Max);
    }
  }
  COPY(c.elements(2, 4), c.deed = c.Inc);
  COPY(c.elements(4, 8), c.deed = c.Xor);
  COPY(c.elements(2, 4), c.size[0] = 13, c.deed = c.Add);
  COPY(c.deed = c.RangeAdd, c.bytes = 1024);
}

#define TRY(...) { Copy c; c.address = device; __VA_ARGS__; std::printf("  %-72s %d\n", #__VA_ARGS__, c.encode(map)); }
#define FIND(name, version, flags) { \
    void* call = &call; \
    auto found = cudaDriverEntryPointQueryResult(9); \
    const cudaError_t status = cudaGetDriverEntryPointByVersion(name, &call, version, flags, &found); \
    std::printf("  %s %d %d: %s", #name, version, flags, cudaGetErrorName(status)); \
    status == cudaSuccess ? std::printf(" result=%d null=%d\n", found, call == nullptr) : std::printf("\n"); }

static void encoding() {
  alignas(128) static CUtensorMap maps[2];
  alignas(256) static char host[256];
  CUtensorMap* map = maps;
  char* device = managed<char>(256);
  TRY(c.rank = 0) TRY(c.rank = 1) TRY(c.rank = 5) TRY(c.rank = 6)
  TRY(c.address = nullptr) TRY(c.address += 8) TRY(c.address += 16) TRY(c.address = host)
  TRY(c.size[0] = 0) TRY(c.size[1] = 0) TRY(c.size[0] = 4) TRY(c.size[0] = 65)
  TRY(c.size[1] = 1ull << 32) TRY(c.size[1] = (1ull << 32) + 1)
  TRY(c.strides[0] = 0) TRY(c.strides[0] = 136) TRY(c.strides[0] = (1ull << 40) - 16) TRY(c.strides[0] = 1ull << 40)
  TRY(c.box[0] = 0) TRY(c.box[1] = 0) TRY(c.box[0] = 12) TRY(c.box[0] = 264) TRY(c.box[1] = 257) TRY(c.shape(256, 256))
  TRY(c.rank = 3, c.shape(256, 228), c.box[2] = 2) TRY(c.rank = 3, c.shape(256, 229), c.box[2] = 2)
  TRY(c.rank = 3, c.shape(256, 229), c.box[2] = 2, c.steps[1] = 2) TRY(c.rank = 3, c.shape(256, 229), c.box[2] = 2, c.steps[0] = 2)
  TRY(c.steps[0] = 0) TRY(c.steps[0] = 2) TRY(c.steps[0] = 9) TRY(c.steps[1] = 8) TRY(c.steps[1] = 9)
  TRY(c.shape(16, 8, 1)) TRY(c.shape(24, 8, 1)) TRY(c.shape(40, 8, 2)) TRY(c.shape(24, 8, 3)) TRY(c.shape(72, 8, 3))
  TRY(c.swizzle = 3, c.address += 16) TRY(c.swizzle = 4)
  TRY(c.interleave = 1) TRY(c.interleave = 1, c.rank = 3) TRY(c.interleave = 2, c.rank = 3) TRY(c.interleave = 3, c.rank = 3)
  TRY(c.interleave = 2, c.rank = 3, c.address += 16)
  TRY(c.fill = 1) TRY(c.fill = 1, c.type = 6) TRY(c.fill = 2, c.type = 6) TRY(c.promotion = 3) TRY(c.promotion = 4)
  TRY(c.type = 13, c.box[0] = 32) TRY(c.type = 16)
  TRY(map = (CUtensorMap*)((char*)maps + 8)) TRY(map = nullptr)
  void* call = nullptr;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &call, 12000, cudaEnableDefault);
  const Copy c;
  std::printf("  one dimension and no strides %d\n", reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(call)(
      maps, CUtensorMapDataType(1), 1, device, c.size, nullptr, c.box, c.steps, {}, {}, {}, {}));
  FIND("cuTensorMapEncodeTiled", 12000, 0) FIND("cuTensorMapEncodeTiled", 11080, 0) FIND("cuTensorMapEncodeTiled", 99000, 0)
  FIND("cuTensorMapEncodeTiled", 12000, 2) FIND("cuTensorMapEncodeTiled", 12000, 3) FIND("nothing", 12000, 0)
}

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> scenarios = {
      {"barriers", barriers},
      {"boxes", boxes},
      {"types", types},
      {"encoding", encoding},
      {"too-many-arrivals", [] { playAll({{Init, 2}, {Arrive, 3}}); }},
      {"arrival-for-bytes", [] { playAll({{Init, 1}, {ArriveExpect, 16}, {Arrive, 1}}); }},
      {"inner-coordinate", [] { COPY(c.corner(3, 0)) }},
      {"tile-alignment", [] { COPY(c.offset = 16) }},
      {"negative-store", [] { COPY(c.corner(0, -1), c.deed = c.Store) }},
      {"fewer-coordinates", [] { COPY(c.coordinates = 1) }},
      {"more-coordinates", [] { COPY(c.coordinates = 3) }},
      {"no-such-reduction", [] { COPY(c.elements(7, 4), c.deed = c.Min) }},
      {"local-map", [] { copy("local", {}, Local); }},
      {"misaligned-map", [] { copy("misaligned", {}, Misaligned); }},
      {"map-of-zeros", [] { copy("zeros", {}, Zeros); }},
      {"range-size", [] { COPY(c.deed = c.RangeLoad, c.bytes = 40) }},
      {"range-source", [] { COPY(c.deed = c.RangeLoad, c.bytes = 32, c.corner(8, 0)) }},
      {"range-target", [] { COPY(c.deed = c.RangeLoad, c.bytes = 32, c.offset = 8) }}};
  if (argc < 2) {
    for (const auto& scenario : scenarios) std::puts(scenario.first.c_str());
    return 0;
  }
  std::printf("%s\n", argv[1]);
  scenarios.at(argv[1])();
}
