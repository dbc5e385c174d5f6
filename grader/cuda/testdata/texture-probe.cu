// Prints what CUDA answers about arrays, textures and surfaces.
// ./texture-probe  lists the scenarios,  ./texture-probe NAME  runs one.
// Left out, since they crash on the card: cudaFreeArray of a pointer, or of a freed array.
#include <cstdio>
#include <cstring>
#include <map>
#include <string>

#define SHOW(...) std::printf("  %-96s %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))
#define VALUE(value) std::printf("  %-96s %lld\n", #value, (long long)(value))

constexpr auto H2D = cudaMemcpyHostToDevice, D2H = cudaMemcpyDeviceToHost;
constexpr auto D2D = cudaMemcpyDeviceToDevice;
constexpr auto kFloat = cudaChannelFormatKindFloat, kUnsigned = cudaChannelFormatKindUnsigned;
constexpr cudaChannelFormatDesc f32{32, 0, 0, 0, kFloat}, f16{16, 0, 0, 0, kFloat};
constexpr cudaChannelFormatDesc u8{8, 0, 0, 0, kUnsigned}, u32{32, 0, 0, 0, kUnsigned};
constexpr cudaChannelFormatDesc unorm8{8, 0, 0, 0, cudaChannelFormatKindUnsignedNormalized8X1};
constexpr unsigned kLayered = cudaArrayLayered, kCube = cudaArrayCubemap;
constexpr unsigned kSurface = cudaArraySurfaceLoadStore, kGather = cudaArrayTextureGather;
constexpr auto kZero = cudaBoundaryModeZero, kClamp = cudaBoundaryModeClamp;
constexpr auto kTrap = cudaBoundaryModeTrap;

static float host[256], back[256];
static cudaArray_t a, b;
static cudaMipmappedArray_t m;
static cudaTextureObject_t t;
static cudaSurfaceObject_t s;
static cudaChannelFormatDesc format;
static cudaExtent extent;
static unsigned flags;
static char* d;

static cudaError_t make(cudaChannelFormatDesc f, cudaExtent e, unsigned flags = 0) {
  const cudaError_t status = cudaMalloc3DArray(&a, &f, e, flags);
  if (status == cudaSuccess) cudaFreeArray(a);
  return status;
}

static cudaError_t makeMipmap(cudaExtent e, unsigned levels, unsigned flags = 0) {
  return cudaMallocMipmappedArray(&m, &f32, e, levels, flags);
}

static void describe(cudaArray_t array) {
  cudaArrayGetInfo(&format, &extent, &flags, array);
  std::printf("  %d %d %d %d kind %d, %zu x %zu x %zu, flags %u\n", format.x, format.y, format.z,
              format.w, format.f, extent.width, extent.height, extent.depth, flags);
}

static void arrays() {
  SHOW(make({32, 32, 32, 0, kFloat}, {4, 4}));
  SHOW(make({64, 0, 0, 0, kFloat}, {4, 4}));
  SHOW(make({8, 0, 0, 0, kFloat}, {4, 4}));
  SHOW(make({8, 16, 0, 0, kUnsigned}, {4, 4}));
  SHOW(make({8, 0, 8, 0, kUnsigned}, {4, 4}));
  SHOW(make({0, 0, 0, 0, kUnsigned}, {4, 4}));
  SHOW(make({32, 0, 0, 0, cudaChannelFormatKindNone}, {4, 4}));
  SHOW(make({16, 16, 16, 16, kFloat}, {4, 4}));
  SHOW(make(unorm8, {4, 4}));
  SHOW(make({16, 0, 0, 0, unorm8.f}, {4, 4}));
  SHOW(make({8, 8, 0, 0, unorm8.f}, {4, 4}));
  SHOW(make({64, 0, 0, 0, kFloat}, {0, 4}));
  SHOW(make(f32, {0, 0, 0}));
  SHOW(make(f32, {0, 4, 0}));
  SHOW(make(f32, {4, 0, 4}));
  SHOW(make(f32, {4, 0, 4}, kLayered));
  SHOW(make(f32, {4, 4, 0}, kLayered));
  SHOW(make(f32, {4, 4, 6}, kCube));
  SHOW(make(f32, {4, 5, 6}, kCube));
  SHOW(make(f32, {4, 4, 12}, kCube));
  SHOW(make(f32, {4, 4, 12}, kCube | kLayered));
  SHOW(make(f32, {4, 4, 8}, kCube | kLayered));
  SHOW(make(f32, {4, 4, 0}, kGather));
  SHOW(make(f32, {4, 0, 0}, kGather));
  SHOW(make(f32, {4, 4, 4}, kGather));
  SHOW(make(f32, {4, 4, 4}, kGather | kLayered));
  SHOW(make(f32, {4, 4, 0}, 0x1000));
  SHOW(make(u8, {131072, 0, 0}));
  SHOW(make(u8, {131073, 0, 0}));
  SHOW(make(u8, {32769, 0, 0}, kSurface));
  SHOW(make(u8, {1, 65536, 0}));
  SHOW(make(u8, {1, 65537, 0}));
  SHOW(make(u8, {32769, 1, 0}, kGather));
  SHOW(make(u8, {16384, 1, 1}));
  SHOW(make(u8, {16385, 1, 1}));
  SHOW(make(u8, {1, 1, 32768}));
  SHOW(make(u8, {1, 1, 32769}));
  SHOW(make(u8, {8193, 1, 16385}));
  SHOW(make(u8, {1, 1, 2048}, kLayered));
  SHOW(make(u8, {1, 1, 2049}, kLayered));
  SHOW(make(u8, {32769, 1, 1}, kLayered));
  SHOW(make(u8, {1, 1, 2046}, kLayered | kCube));
  SHOW(make(u8, {1, 1, 2052}, kLayered | kCube));
  SHOW(cudaMallocArray(&a, &f32, 4, 4, kLayered));
  SHOW(cudaMallocArray(&a, &f32, 0, 0));
  SHOW(cudaMallocArray(nullptr, &f32, 4, 4));
  SHOW(cudaMallocArray(&a, nullptr, 4, 4));
  SHOW(cudaMallocArray(&a, &f16, 5, 0, kSurface));
  describe(a);
  SHOW(cudaGetChannelDesc(&format, nullptr));
  SHOW(cudaGetChannelDesc(nullptr, a));
  SHOW(cudaArrayGetInfo(nullptr, nullptr, nullptr, a));
  SHOW(cudaArrayGetInfo(&format, &extent, &flags, nullptr));
  SHOW(cudaFreeArray(nullptr));
  SHOW(cudaFreeMipmappedArray(nullptr));
  SHOW(makeMipmap({32769, 1, 0}, 2));
  SHOW(makeMipmap({8, 3, 0}, 0));
  SHOW(cudaGetMipmappedArrayLevel(&a, m, 0));
  SHOW(cudaGetMipmappedArrayLevel(&a, m, 1));
  SHOW(makeMipmap({9, 3, 0}, 20));
  SHOW(cudaGetMipmappedArrayLevel(&a, m, 3));
  describe(a);
  SHOW(cudaGetMipmappedArrayLevel(&b, m, 3));
  VALUE(a == b);
  SHOW(cudaGetMipmappedArrayLevel(&a, m, 4));
  SHOW(cudaGetMipmappedArrayLevel(&a, nullptr, 0));
  SHOW(makeMipmap({4, 4, 16}, 20, kLayered));
  SHOW(cudaGetMipmappedArrayLevel(&a, m, 2));
  describe(a);
  SHOW(cudaGetMipmappedArrayLevel(&a, m, 3));
  SHOW(makeMipmap({4, 4, 16}, 20));
  SHOW(cudaGetMipmappedArrayLevel(&a, m, 4));
  describe(a);
  size_t most = 0;
  SHOW(cudaDeviceGetTexture1DLinearMaxWidth(&most, &f32, 0));
  VALUE(most);
  SHOW(cudaDeviceGetTexture1DLinearMaxWidth(&most, &u8, 0));
  VALUE(most);
}

// Its floats count up from 1.
static cudaArray_t filled(cudaExtent e, unsigned flags = 0, cudaChannelFormatDesc f = f32) {
  for (int i = 0; i < 256; ++i) host[i] = i + 1;
  cudaArray_t array;
  cudaMalloc3DArray(&array, &f, e, flags);
  cudaMemcpy3DParms p{};
  p.extent = {e.width, e.height ? e.height : 1, e.depth ? e.depth : 1};
  p.srcPtr = {host, e.width * f.x / 8, e.width, p.extent.height};
  p.dstArray = array;
  p.kind = H2D;
  cudaMemcpy3D(&p);
  return array;
}

static void dump(cudaArray_t array, cudaExtent e) {
  cudaMemcpy3DParms p{};
  p.extent = e;
  p.dstPtr = {back, e.width * 4, e.width, e.height};
  p.srcArray = array;
  p.kind = D2H;
  cudaMemcpy3D(&p);
  for (size_t i = 0; i < e.width * e.height * e.depth; ++i) std::printf("%s%g", i ? " " : "  ", back[i]);
  std::puts("");
}

static cudaError_t volume(cudaArray_t to, cudaPos at, cudaPitchedPtr from, cudaExtent e,
                          cudaMemcpyKind kind = H2D, cudaArray_t source = nullptr) {
  const cudaMemcpy3DParms p{source, {}, from, to, at, {}, e, kind};
  return cudaMemcpy3D(&p);
}

static void copies() {
  a = filled({4, 4}), b = filled({4, 4});
  cudaMalloc(&d, 1024);
  cudaMemset(d, 0, 1024);
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 32, 32, 4, H2D));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 8, 16, 4, H2D));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 8, 16, 1, H2D));
  SHOW(cudaMemcpy2DToArray(a, 0, 1, host, 16, 16, 4, H2D));
  SHOW(cudaMemcpy2DToArray(a, 4, 0, host, 16, 16, 4, H2D));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 16, 0, 4, H2D));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 16, 16, 4, D2H));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 16, 16, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 16, 16, 4, D2D));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 16, 16, 4, cudaMemcpyDefault));
  SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, host, 16, 16, 4, H2D));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, nullptr, 16, 16, 4, H2D));
  SHOW(cudaMemcpy2DToArray(a, 2, 0, host, 16, 4, 4, H2D));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 16, 6, 4, H2D));
  SHOW(cudaMemcpy2DFromArray(back, 16, a, 0, 0, 16, 4, H2D));
  SHOW(cudaMemcpy2DFromArray(back, 16, a, 0, 0, 16, 5, D2H));
  SHOW(cudaMemcpy2DArrayToArray(a, 0, 0, b, 0, 0, 16, 4, H2D));
  SHOW(cudaMemcpy2DArrayToArray(a, 0, 0, b, 0, 0, 16, 4));
  SHOW(cudaMemcpy2DToArrayAsync(a, 4, 1, d, 16, 8, 2, D2D));
  SHOW(cudaMemcpy2DArrayToArray(a, 12, 0, b, 0, 2, 4, 2));
  dump(a, {4, 4, 1});
  SHOW(cudaMemcpyToArray(a, 8, 0, host + 100, 44, H2D));
  dump(a, {4, 4, 1});
  SHOW(cudaMemcpyToArray(a, 0, 0, host, 68, H2D));
  SHOW(cudaMemcpyToArray(a, 16, 0, host, 4, H2D));
  SHOW(cudaMemcpyFromArray(back, b, 4, 1, 24, D2H));
  VALUE(back[5]);
  SHOW(cudaMemcpyToArray(a, 0, 0, host + 16, 64, H2D));
  SHOW(cudaMemcpyArrayToArray(a, 4, 0, b, 8, 1, 28));
  dump(a, {4, 4, 1});

  cudaArray_t line = filled({4}), cube = filled({2, 2, 3}), bytes = filled({8, 2, 3}, 0, u8);
  SHOW(cudaMemcpy2DToArray(line, 0, 0, host, 16, 16, 1, H2D));
  SHOW(cudaMemcpy2DToArray(line, 0, 0, host, 16, 16, 2, H2D));
  SHOW(cudaMemcpy2DToArray(cube, 0, 0, host + 50, 8, 8, 2, H2D));
  SHOW(cudaMemcpy2DToArray(cube, 0, 0, host, 8, 8, 4, H2D));
  SHOW(volume(cube, {1, 0, 1}, {host + 100, 16, 4, 3}, {1, 2, 2}));
  dump(cube, {2, 2, 3});
  SHOW(volume(cube, {}, {host, 8, 2, 2}, {8, 2, 3}));
  SHOW(volume(cube, {}, {host, 32, 2, 2}, {8, 2, 3}));
  SHOW(volume(cube, {}, {host, 2, 2, 2}, {2, 2, 3}));
  SHOW(volume(cube, {}, {host, 8, 2, 1}, {2, 2, 3}));
  SHOW(volume(cube, {}, {host, 8, 2, 2}, {2, 2, 4}));
  SHOW(volume(cube, {}, {host, 8, 2, 2}, {2, 2, 0}));
  SHOW(volume(cube, {}, {host, 8, 2, 2}, {2, 2, 3}, D2H));
  SHOW(volume(cube, {}, {}, {2, 2, 3}));
  SHOW(volume(cube, {}, {host, 8, 2, 2}, {2, 2, 3}, D2D, cube));
  SHOW(volume(cube, {}, {}, {2, 2, 3}, D2D, bytes));
  SHOW(volume(cube, {0, 0, 2}, {}, {2, 2, 1}, D2D, b));
  dump(cube, {2, 2, 3});
}

static cudaResourceDesc of(cudaArray_t array) { return {cudaResourceTypeArray, {{array}}}; }

static cudaResourceDesc linear(void* data, size_t bytes, cudaChannelFormatDesc f = f32) {
  cudaResourceDesc r{cudaResourceTypeLinear};
  r.res.linear = {data, f, bytes};
  return r;
}

static cudaResourceDesc pitched(void* data, size_t width, size_t height, size_t pitch) {
  cudaResourceDesc r{cudaResourceTypePitch2D};
  r.res.pitch2D = {data, f32, width, height, pitch};
  return r;
}

static cudaResourceDesc mipmapped() {
  cudaResourceDesc r{cudaResourceTypeMipmappedArray};
  r.res.mipmap.mipmap = m;
  return r;
}

static cudaError_t create(cudaResourceDesc r, int filter = 0, int read = 0, int address = 1,
                          int mipFilter = 0) {
  const auto mode = cudaTextureAddressMode(address);
  cudaTextureDesc how{{mode, mode, mode}, cudaTextureFilterMode(filter), cudaTextureReadMode(read)};
  how.mipmapFilterMode = cudaTextureFilterMode(mipFilter);
  return cudaCreateTextureObject(&t, &r, &how, nullptr);
}

static cudaError_t surface(cudaResourceDesc r) { return cudaCreateSurfaceObject(&s, &r); }

static void objects() {
  cudaMalloc(&d, 16384);
  SHOW(create(of(filled({4, 4}, 0, u32)), 1));
  SHOW(create(of(filled({4, 4}, 0, u8)), 1));
  SHOW(create(of(filled({4, 4}, 0, u8)), 1, 1));
  SHOW(create(of(filled({4, 4}, 0, u8)), 0, 0, 1, 1));
  SHOW(create(of(filled({4, 4}, 0, u32)), 0, 1));
  SHOW(create(of(filled({4, 4}, 0, u32)), 1, 1));
  SHOW(create(of(filled({4, 4})), 0, 1));
  SHOW(create(of(filled({4, 4}, 0, f16)), 0, 1));
  SHOW(create(of(filled({4, 4}, 0, unorm8)), 0, 0));
  SHOW(create(of(filled({4, 4}, 0, unorm8)), 1, 0));
  SHOW(create(of(filled({4, 4}, 0, unorm8)), 1, 1));
  SHOW(create(of(filled({4, 4})), 2));
  SHOW(create(of(filled({4, 4})), 0, 2));
  SHOW(create(of(filled({4, 4})), 0, 0, 4));
  SHOW(create(of(nullptr)));
  SHOW(create({cudaResourceType(4)}));
  SHOW(create(linear(d, 64), 1));
  SHOW(create(linear(d, 64, u8), 1));
  SHOW(create(linear(d, 64, {32, 32, 32, 0, kFloat})));
  SHOW(create(linear(d, 64, {})));
  SHOW(create(linear(d, 64, unorm8)));
  SHOW(create(linear(d + 256, 64)));
  SHOW(create(linear(d + 512, 64)));
  SHOW(create(linear(d, 0)));
  SHOW(create(linear(d, 6)));
  SHOW(create(linear(d, 1 << 26)));
  SHOW(create(linear(d, size_t{1} << 30)));
  SHOW(create(linear(d, (size_t{1} << 30) + 4)));
  SHOW(create(linear(d, (size_t{1} << 30) + 1, u8)));
  SHOW(create(linear(nullptr, 64)));
  SHOW(create(pitched(d, 4, 4, 16)));
  SHOW(create(pitched(d, 16, 4, 32)));
  SHOW(create(pitched(d + 32, 4, 4, 32)));
  SHOW(create(pitched(d, 0, 4, 32)));
  SHOW(create(pitched(d, 4, 0, 32)));
  SHOW(create(pitched(d, 4, 4, 0)));
  SHOW(create(pitched(d, 4, 65001, 32)));
  SHOW(create(pitched(d, 4, 65537, 32)));
  SHOW(create(pitched(d, 131073, 1, 1 << 20)));
  SHOW(create(pitched(d, 4, 1, 1 << 21)));
  SHOW(create(pitched(d + 512, 4, 3, 32), 1, 0, 3));
  cudaResourceDesc r;
  cudaTextureDesc how;
  cudaResourceViewDesc view;
  SHOW(cudaGetTextureObjectResourceDesc(&r, t));
  VALUE(r.resType);
  VALUE((char*)r.res.pitch2D.devPtr - d);
  VALUE(r.res.pitch2D.height);
  SHOW(cudaGetTextureObjectTextureDesc(&how, t));
  VALUE(how.addressMode[1]);
  VALUE(how.filterMode);
  SHOW(cudaGetTextureObjectResourceViewDesc(&view, t));
  SHOW(cudaCreateTextureObject(&t, &r, nullptr, nullptr));
  SHOW(cudaCreateTextureObject(&t, nullptr, &how, nullptr));
  SHOW(cudaCreateTextureObject(nullptr, &r, &how, nullptr));
  SHOW(create(linear(d, 64)));
  SHOW(cudaDestroyTextureObject(t));
  SHOW(cudaDestroyTextureObject(t));
  SHOW(cudaDestroyTextureObject(0));
  SHOW(cudaDestroyTextureObject(12345));
  SHOW(cudaGetTextureObjectResourceDesc(&r, 0));
  SHOW(makeMipmap({8, 8}, 4, kSurface));
  SHOW(create(mipmapped()));
  SHOW(cudaGetTextureObjectTextureDesc(&how, t));
  VALUE(how.normalizedCoords);
  SHOW(surface(mipmapped()));
  SHOW(cudaMallocMipmappedArray(&m, &u8, {8, 8}, 2));
  SHOW(create(mipmapped(), 0, 0, 1, 1));
  SHOW(surface(linear(d, 64)));
  SHOW(surface(of(nullptr)));
  SHOW(surface(of(a = filled({4, 4}))));
  SHOW(cudaGetSurfaceObjectResourceDesc(&r, s));
  VALUE(r.res.array.array == a);
  SHOW(cudaDestroySurfaceObject(s));
  SHOW(cudaDestroySurfaceObject(s));
  SHOW(cudaDestroySurfaceObject(0));
  SHOW(cudaDestroySurfaceObject(12345));
}

__device__ float4 result;

template <class Body>
__global__ void once(Body body, unsigned long long object) {
  result = body(object);
}

template <class Body>
static void kernel(const char* text, Body body, unsigned long long object) {
  once<<<1, 1>>>(body, object);
  float4 v{};
  const cudaError_t status = cudaMemcpyFromSymbol(&v, result, sizeof v);
  std::printf("  %-96s %s %g %g %g %g\n", text, cudaGetErrorName(status), v.x, v.y, v.z, v.w);
}

// A call that a kernel makes, with `o` for the object.
#define RUN(name, object, ...)                                           \
  struct name {                                                          \
    __device__ float4 operator()(unsigned long long o) { __VA_ARGS__; } \
  };                                                                     \
  static void name##With(unsigned long long o = object) { kernel(#__VA_ARGS__, name{}, o); }

RUN(fetch, t, return {tex1Dfetch<float>(o, -1), tex1Dfetch<float>(o, 1), tex1Dfetch<float>(o, 3), tex1Dfetch<float>(o, 4)})
RUN(oneD, t, return tex1D<float4>(o, 1.5f))
RUN(twoD, t, return tex2D<float4>(o, 1.5f, 1.5f))
RUN(threeD, t, return tex3D<float4>(o, 1.5f, 1.5f, 1.5f))
RUN(layers1D, t, return tex1DLayered<float4>(o, 1.5f, 1))
RUN(layers2D, t, return tex2DLayered<float4>(o, 1.5f, 1.5f, 1))
RUN(cubed, t, return texCubemap<float4>(o, 0.1f, 1, 0.2f))
RUN(gathered, t, return tex2Dgather<float4>(o, 1, 1))

static void everyFetch(const char* title, cudaResourceDesc r, int filter = 0, int address = 1) {
  std::printf("  %s\n", title);
  create(r, filter, 0, address);
  fetchWith(), oneDWith(), twoDWith(), threeDWith();
  layers1DWith(), layers2DWith(), cubedWith(), gatheredWith();
}

static char* counting() {
  filled({1});
  cudaMalloc(&d, sizeof host);
  cudaMemcpy(d, host, sizeof host, H2D);
  return d;
}

RUN(edges, s, return {surf2Dread<float>(o, -4, 1, kClamp), surf2Dread<float>(o, 16, 1, kClamp), surf2Dread<float>(o, 4, 9, kClamp), surf2Dread<float>(o, 16, 1, kZero)})
RUN(narrow, s, return {(float)surf2Dread<unsigned char>(o, 7, 0), (float)surf2Dread<unsigned short>(o, 6, 0), (float)surf2Dread<unsigned char>(o, 99, 0, kClamp), 0})
RUN(wide, s, return surf2Dread<float4>(o, 0, 1))
RUN(wideClamped, s, return surf2Dread<float4>(o, 16, 1, kClamp))
RUN(wideZeroed, s, return surf2Dread<float4>(o, 16, 1, kZero))
RUN(wideTrapped, s, return surf2Dread<float4>(o, 16, 1))
RUN(writes, s, surf2Dwrite(99.f, o, 40, 9, kClamp); surf2Dwrite(98.f, o, -4, 0, kZero); return {})
RUN(pastRow, s, return {surf2Dread<float>(o, 16, 0)})
RUN(pastRows, s, surf2Dwrite(1.f, o, 0, 4); return {})
RUN(odd, s, return {surf2Dread<float>(o, 5, 0)})
RUN(oddZeroed, s, return {surf2Dread<float>(o, 5, 0, kZero)})
RUN(oddClamped, s, return {surf2Dread<float>(o, 5, 0, kClamp)})
RUN(oddOutside, s, return {surf2Dread<float>(o, 17, 0, kZero)})
RUN(oddWritten, s, surf2Dwrite(1.f, o, 5, 0, kZero); return {})
RUN(read1D, s, return {surf1Dread<float>(o, 4)})
RUN(read2D, s, return {surf2Dread<float>(o, 4, 0), surf2Dread<float>(o, 4, 1, kZero)})
RUN(read3D, s, return {surf3Dread<float>(o, 4, 0, 0), surf3Dread<float>(o, 4, 1, 1, kZero), surf3Dread<float>(o, 4, 1, 9, kClamp)})
RUN(readLayer, s, return {surf2DLayeredread<float>(o, 4, 0, 0), surf2DLayeredread<float>(o, 4, 1, 1, kZero), surf2DLayeredread<float>(o, 4, 1, 9, kClamp), surf2DLayeredread<float>(o, 4, 1, -1, kClamp)})
RUN(readRow, s, return {surf1DLayeredread<float>(o, 4, 0), surf1DLayeredread<float>(o, 4, 1, kZero), surf1DLayeredread<float>(o, 4, 9, kZero)})
RUN(pastLayers, s, return {surf2DLayeredread<float>(o, 4, 0, 9)})

static void on(cudaExtent e, unsigned flags = 0) { surface(of(a = filled(e, flags | kSurface))); }

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> scenarios = {
      {"arrays", arrays},
      {"copies", copies},
      {"objects", objects},
      {"fetch-linear", [] { everyFetch("4 floats", linear(counting(), 16), 1); }},
      {"fetch-pitched", [] { everyFetch("4 x 4", pitched(counting(), 4, 4, 32)); }},
      {"fetch-1d", [] { everyFetch("4", of(filled({4}))); }},
      {"fetch-1d-border", [] { everyFetch("4", of(filled({4})), 1, 3); }},
      {"fetch-one-row", [] { everyFetch("4 x 1", of(filled({4, 1})), 1, 3); }},
      {"fetch-2d", [] { everyFetch("4 x 4", of(filled({4, 4}))); }},
      {"fetch-3d", [] { everyFetch("4 x 4 x 4", of(filled({4, 4, 4}))); }},
      {"fetch-1d-layers", [] { everyFetch("4, 3 layers", of(filled({4, 0, 3}, kLayered))); }},
      {"fetch-2d-layers", [] { everyFetch("4 x 4, 3 layers", of(filled({4, 4, 3}, kLayered))); }},
      {"fetch-cube", [] { everyFetch("4 x 4, 6 faces", of(filled({4, 4, 6}, kCube))); }},
      {"handle-zero", [] { create(of(filled({4, 4}))), twoDWith(0); }},
      {"handle-made-up", [] { create(of(filled({4, 4}))), twoDWith(12345); }},
      {"handle-pointer", [] { create(of(filled({4, 4}))), twoDWith((size_t)counting()); }},
      {"handle-of-surface", [] { on({4, 4}), twoDWith(s); }},
      {"handle-of-texture", [] { create(of(filled({4, 4}))), read2DWith(t); }},
      {"handle-zero-surface", [] { on({4, 4}), read2DWith(0); }},
      {"surface", [] { on({4, 4}), edgesWith(), narrowWith(), wideWith(), writesWith(), dump(a, {4, 4, 1}); }},
      {"surface-ragged", [] { on({6, 4}), wideClampedWith(), wideZeroedWith(), wideTrappedWith(); }},
      {"surface-without-flag", [] { surface(of(a = filled({4, 4}))), edgesWith(), writesWith(), dump(a, {4, 4, 1}); }},
      {"surface-past-row", [] { on({4, 4}), pastRowWith(); }},
      {"surface-past-rows", [] { on({4, 4}), pastRowsWith(); }},
      {"surface-past-layers", [] { on({4, 4, 3}, kLayered), pastLayersWith(); }},
      {"surface-odd", [] { on({4, 4}), oddWith(); }},
      {"surface-odd-zeroed", [] { on({4, 4}), oddZeroedWith(); }},
      {"surface-odd-clamped", [] { on({4, 4}), oddClampedWith(); }},
      {"surface-odd-outside", [] { on({4, 4}), oddOutsideWith(); }},
      {"surface-odd-written", [] { on({4, 4}), oddWrittenWith(); }},
      {"surface-1d", [] { on({4}), read1DWith(), read2DWith(), read3DWith(), readLayerWith(); }},
      {"surface-1d-as-layers", [] { on({4}), readRowWith(); }},
      {"surface-one-row", [] { on({4, 1}), read2DWith(), read1DWith(); }},
      {"surface-2d", [] { on({4, 4}), read1DWith(), readLayerWith(), read3DWith(); }},
      {"surface-3d", [] { on({4, 4, 3}), read3DWith(), read2DWith(), readLayerWith(); }},
      {"surface-1d-layers", [] { on({4, 0, 3}, kLayered), readRowWith(), read1DWith(), read2DWith(); }},
      {"surface-2d-layers", [] { on({4, 4, 3}, kLayered), readLayerWith(), read2DWith(), read3DWith(); }},
      {"surface-cube", [] { on({4, 4, 6}, kCube), readLayerWith(); }},
      {"stale-texture", [] { create(of(filled({4, 4}))), cudaDestroyTextureObject(t), twoDWith(); }},
      {"stale-surface", [] { on({4, 4}), cudaDestroySurfaceObject(s), read2DWith(); }},
      {"stale-array", [] { create(of(a = filled({4, 4}))), cudaFreeArray(a), twoDWith(); }},
      {"level-freed", [] { makeMipmap({8, 8}, 4); cudaGetMipmappedArrayLevel(&a, m, 1); SHOW(cudaFreeArray(a)); SHOW(cudaFreeMipmappedArray(m)); }},
      {"host-memory", [] { alignas(512) static float h[128]; create(linear(h, 512)), fetchWith(); }},
  };
  if (argc < 2) {
    for (const auto& scenario : scenarios) std::puts(scenario.first.c_str());
    return 0;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  std::printf("%s\n", argv[1]);
  scenarios.at(argv[1])();
}
