// Fetches from seeded textures of every shape, format and mode, and prints a line for each texture:
// a hash of the results' bits or, where the simulator is only close, the results.
//   nvcc -arch=native textures.cu -o textures && ./textures > textures.txt
// With a texture's name as its argument, it prints each of that one's fetches.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

enum Shape { k1D, k2D, k3D, k1DLayered, k2DLayered, kCube, kCubeLayered, kLinear, kPitched };
enum Way { kPlain, kLod, kGrad, kGather };  // kGather + channel

struct Setup {
  Shape shape;
  unsigned width, height, depth;  // as cudaMalloc3DArray takes them
  unsigned levels;                // 0 for an array without mipmaps
  cudaChannelFormatDesc format;
  int way;
  cudaTextureDesc sampler;
};

struct Place {
  float x, y, z;
  int layer;  // or the index of tex1Dfetch
  float lod, dx[3], dy[3];
};

#define OK(call)                \
  if (cudaError_t error = call) \
  std::printf("%s: %s\n", #call, cudaGetErrorName(error)), std::exit(1)

template <class T>
__global__ void sample(cudaTextureObject_t t, Shape shape, int way, const Place* places, T* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const Place& p = places[i];
  const float2 dx2{p.dx[0], p.dx[1]}, dy2{p.dy[0], p.dy[1]};
  const float4 dx{p.dx[0], p.dx[1], p.dx[2], 0}, dy{p.dy[0], p.dy[1], p.dy[2], 0};
  if (way >= kGather) return void(out[i] = tex2Dgather<T>(t, p.x, p.y, way - kGather));
  switch (shape * 3 + way) {
    case kLinear * 3: out[i] = tex1Dfetch<T>(t, p.layer); break;
    case k1D * 3: out[i] = tex1D<T>(t, p.x); break;
    case k1D * 3 + kLod: out[i] = tex1DLod<T>(t, p.x, p.lod); break;
    case k1D * 3 + kGrad: out[i] = tex1DGrad<T>(t, p.x, dx.x, dy.x); break;
    case kPitched * 3:
    case k2D * 3: out[i] = tex2D<T>(t, p.x, p.y); break;
    case k2D * 3 + kLod: out[i] = tex2DLod<T>(t, p.x, p.y, p.lod); break;
    case k2D * 3 + kGrad: out[i] = tex2DGrad<T>(t, p.x, p.y, dx2, dy2); break;
    case k3D * 3: out[i] = tex3D<T>(t, p.x, p.y, p.z); break;
    case k3D * 3 + kLod: out[i] = tex3DLod<T>(t, p.x, p.y, p.z, p.lod); break;
    case k3D * 3 + kGrad: out[i] = tex3DGrad<T>(t, p.x, p.y, p.z, dx, dy); break;
    case k1DLayered * 3: out[i] = tex1DLayered<T>(t, p.x, p.layer); break;
    case k1DLayered * 3 + kLod: out[i] = tex1DLayeredLod<T>(t, p.x, p.layer, p.lod); break;
    case k2DLayered * 3: out[i] = tex2DLayered<T>(t, p.x, p.y, p.layer); break;
    case k2DLayered * 3 + kLod: out[i] = tex2DLayeredLod<T>(t, p.x, p.y, p.layer, p.lod); break;
    case k2DLayered * 3 + kGrad:
      out[i] = tex2DLayeredGrad<T>(t, p.x, p.y, p.layer, dx2, dy2);
      break;
    case kCube * 3: out[i] = texCubemap<T>(t, p.x, p.y, p.z); break;
    case kCube * 3 + kLod: out[i] = texCubemapLod<T>(t, p.x, p.y, p.z, p.lod); break;
    case kCube * 3 + kGrad: out[i] = texCubemapGrad<T>(t, p.x, p.y, p.z, dx, dy); break;
    case kCubeLayered * 3: out[i] = texCubemapLayered<T>(t, p.x, p.y, p.z, p.layer); break;
    default: __trap();
  }
}

inline size_t texelBytes(const Setup& s) {
  return (s.format.x + s.format.y + s.format.z + s.format.w) / 8;
}

inline cudaExtent extentOfLevel(const Setup& s, unsigned level) {
  return {std::max(1U, s.width >> level), std::max(1U, s.height >> level),
          std::max(1U, s.shape == k3D ? s.depth >> level : s.depth)};
}

inline size_t bytesOfLevel(const Setup& s, unsigned level) {
  const cudaExtent e = extentOfLevel(s, level);
  return e.width * e.height * e.depth * texelBytes(s);
}

inline size_t bytesOf(const Setup& s) {
  size_t bytes = 0;
  for (unsigned level = 0; level < std::max(1U, s.levels); ++level) bytes += bytesOfLevel(s, level);
  return bytes;
}

inline void upload(cudaArray_t array, const Setup& s, unsigned level, const char* texels) {
  cudaMemcpy3DParms copy{};
  copy.extent = extentOfLevel(s, level);
  copy.srcPtr = {(void*)texels, copy.extent.width * texelBytes(s), 0, copy.extent.height};
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&copy));
}

inline cudaResourceDesc resourceOf(const Setup& s, const char* texels) {
  cudaResourceDesc r{};
  const bool layered = s.shape == k1DLayered || s.shape == k2DLayered || s.shape == kCubeLayered;
  const unsigned flags = (layered ? cudaArrayLayered : 0) |
                         (s.shape == kCube || s.shape == kCubeLayered ? cudaArrayCubemap : 0);
  const cudaExtent extent{s.width, s.height, s.depth};
  const size_t row = s.width * texelBytes(s);
  if (s.shape == kLinear) {
    r.resType = cudaResourceTypeLinear;
    r.res.linear = {nullptr, s.format, row};
    OK(cudaMalloc(&r.res.linear.devPtr, row));
    OK(cudaMemcpy(r.res.linear.devPtr, texels, row, cudaMemcpyHostToDevice));
  } else if (s.shape == kPitched) {
    r.resType = cudaResourceTypePitch2D;
    auto& to = r.res.pitch2D = {nullptr, s.format, s.width, s.height};
    OK(cudaMallocPitch(&to.devPtr, &to.pitchInBytes, row, s.height));
    OK(cudaMemcpy2D(to.devPtr, to.pitchInBytes, texels, row, row, s.height, cudaMemcpyDefault));
  } else if (s.levels == 0) {
    OK(cudaMalloc3DArray(&r.res.array.array, &s.format, extent, flags));
    upload(r.res.array.array, s, 0, texels);
  } else {
    r.resType = cudaResourceTypeMipmappedArray;
    OK(cudaMallocMipmappedArray(&r.res.mipmap.mipmap, &s.format, extent, s.levels, flags));
    for (unsigned level = 0; level < s.levels; texels += bytesOfLevel(s, level++)) {
      cudaArray_t array;
      OK(cudaGetMipmappedArrayLevel(&array, r.res.mipmap.mipmap, level));
      upload(array, s, level, texels);
    }
  }
  return r;
}

// The bits of each fetch. There must be a multiple of 32 places.
inline std::vector<uint4> fetchAll(const Setup& s, const char* texels,
                                   const std::vector<Place>& places) {
  const cudaResourceDesc r = resourceOf(s, texels);
  cudaTextureObject_t t;
  OK(cudaCreateTextureObject(&t, &r, &s.sampler, nullptr));
  std::vector<uint4> results(places.size());
  Place* in;
  uint4* out;
  OK(cudaMalloc(&in, places.size() * sizeof *in));
  OK(cudaMalloc(&out, places.size() * sizeof *out));
  OK(cudaMemcpy(in, places.data(), places.size() * sizeof *in, cudaMemcpyHostToDevice));
  if (s.format.f >= cudaChannelFormatKindFloat || s.sampler.readMode != cudaReadModeElementType) {
    sample<<<places.size() / 32, 32>>>(t, s.shape, s.way, in, (float4*)out);
  } else {
    sample<<<places.size() / 32, 32>>>(t, s.shape, s.way, in, out);
  }
  OK(cudaMemcpy(results.data(), out, places.size() * sizeof *out, cudaMemcpyDeviceToHost));
  cudaDestroyTextureObject(t);
  cudaFree(in);
  cudaFree(out);
  if (r.resType == cudaResourceTypeArray) {
    cudaFreeArray(r.res.array.array);
  } else if (r.resType == cudaResourceTypeMipmappedArray) {
    cudaFreeMipmappedArray(r.res.mipmap.mipmap);
  } else {
    cudaFree(r.res.linear.devPtr);
  }
  return results;
}

static unsigned seed;
static const char* only;

static unsigned draw() {
  seed = seed * 1664525 + 1013904223;
  return seed ^ seed >> 15;
}

// The product is exact in a double, so that no compiler's fusing changes it.
static float between(float low, float high) {
  return low + double(high - low) * (draw() >> 8) / (1 << 24);
}

struct Format {
  const char* name;
  int bits;
  cudaChannelFormatKind kind;
  bool normalized;
};

constexpr auto kS = cudaChannelFormatKindSigned, kU = cudaChannelFormatKindUnsigned;
constexpr Format kF32{"f32", 32, cudaChannelFormatKindFloat}, kF16{"f16", 16, kF32.kind};
constexpr Format kFiltered[] = {kF32, kF16, {"unorm8", 8, kU, true}, {"snorm8", 8, kS, true},
                                {"unorm16", 16, kU, true}, {"snorm16", 16, kS, true}};
constexpr Format kWhole[] = {{"u8", 8, kU},   {"s8", 8, kS},   {"u16", 16, kU},
                             {"s16", 16, kS}, {"u32", 32, kU}, {"s32", 32, kS}};

struct Form {
  const char* name;
  Shape shape;
  unsigned width, height, depth;
};

constexpr Form k1{"1d", k1D, 37}, k2{"2d", k2D, 13, 6}, k3{"3d", k3D, 5, 7, 3};
constexpr Form kRows{"1d-layered", k1DLayered, 11, 0, 3}, kSheets{"2d-layered", k2DLayered, 6, 9, 4};
constexpr Form kFaces{"cube", kCube, 5, 5, 6}, kCubes{"cube-layered", kCubeLayered, 4, 4, 18};
constexpr Form kFlat{"linear", kLinear, 50}, kPitch{"pitched", kPitched, 21, 5};

static Setup setupOf(Form form, Format f, int channels, int filter, int address, bool normalized) {
  const int b = f.bits, many = channels > 2 ? b : 0;
  Setup s{form.shape, form.width, form.height, form.depth, 0, {b, channels > 1 ? b : 0, many, many, f.kind}};
  for (auto& mode : s.sampler.addressMode) mode = cudaTextureAddressMode(address);
  s.sampler.filterMode = cudaTextureFilterMode(filter);
  s.sampler.readMode = f.normalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  s.sampler.normalizedCoords = normalized;
  return s;
}

// Floats are of many sizes, and one in 64 is an infinity, a NaN, a zero or subnormal.
static std::vector<char> texelsFor(const Setup& s, bool tame) {
  std::vector<char> bytes(bytesOf(s));
  const size_t size = s.format.x / 8;
  for (size_t at = 0; at < bytes.size(); at += size) {
    unsigned bits = draw();
    if (s.format.f == kF32.kind) {
      const unsigned fraction = size == 4 ? 23 : 10, top = size == 4 ? 255 : 31, odd = draw() % 256;
      unsigned exponent = tame ? top / 2 - 1 : top / 2 - 6 + draw() % 12;
      if (!tame && odd < 4) exponent = odd % 2 * top, bits &= odd < 2 ? ~0U : ~0U << fraction;
      bits = (bits & ~(top << fraction)) | exponent << fraction;
    }
    std::memcpy(&bytes[at], &bits, size);
  }
  return bytes;
}

// One coordinate in four is on or beside the edge of a texel.
static float coordinateFor(const Setup& s, unsigned size) {
  if (s.shape == kCube || s.shape == kCubeLayered) return draw() % 8 ? between(-2, 2) : draw() % 3 - 1.f;
  float x = between(-1.f * size, 2.f * size);
  if (draw() % 4 == 0) x = std::floor(x * 2) / 2;
  if (s.sampler.normalizedCoords) x /= size;
  return draw() % 8 ? x : std::nextafter(x, draw() % 2 ? -1e9f : 1e9f);
}

static void tryOut(const std::string& name, const Setup& s, bool exact = true) {
  if (only && name != only) return;
  seed = 0;
  for (char c : name) seed = seed * 31 + c;
  const std::vector<char> texels = texelsFor(s, !exact);
  std::vector<Place> places(exact ? 64 : 32);
  for (Place& p : places) {
    p.x = coordinateFor(s, s.width);
    p.y = coordinateFor(s, std::max(1U, s.height));
    p.z = coordinateFor(s, std::max(1U, s.depth));
    if (s.shape == kCube && s.way == kGrad) p.z = p.z < 0 ? -5 : 5;  // no step leaves its face
    p.layer = draw() % (s.shape == kLinear ? s.width : s.depth + 2);
    p.lod = between(-1, s.levels);
    const float steepest = std::ldexp(1.f, -int(draw() % 5));
    for (float& d : p.dx) d = between(-steepest, steepest);
    for (float& d : p.dy) d = between(-steepest, steepest);
  }
  const std::vector<uint4> results = fetchAll(s, texels.data(), places);
  std::printf("%s", name.c_str());
  unsigned hash = 2166136261;
  for (size_t i = 0; i < places.size(); ++i) {
    const uint4 r = results[i];
    float first;
    std::memcpy(&first, &r, 4);
    for (unsigned word : {r.x, r.y, r.z, r.w}) hash = (hash ^ word) * 16777619, hash ^= hash >> 15;
    if (only) {
      const Place& p = places[i];
      std::printf("\n%.9g %.9g %.9g layer %d lod %.9g: %08x %08x %08x %08x", p.x, p.y, p.z, p.layer,
                  p.lod, r.x, r.y, r.z, r.w);
    } else if (!exact) {
      std::printf(" %.4f", first);
    }
  }
  std::printf(exact && !only ? " %08x\n" : "\n", hash);
}

static std::string join(std::initializer_list<std::string> words) {
  std::string name;
  for (const std::string& word : words) name += (name.empty() ? "" : ".") + word;
  return name;
}

static const char* kFilters[] = {"point", "linear"};
static const char* kModes[] = {"wrap", "clamp", "mirror", "border"};

static void addressModes() {
  for (Form form : {k1, k2, k3, kRows, kSheets, kFaces, kCubes, kPitch}) {
    for (int choice = 0; choice < 16; ++choice) {
      const int filter = choice / 8, address = choice / 2 % 4, normalized = choice % 2;
      Setup s = setupOf(form, kF32, 2, filter, address, normalized);
      s.sampler.borderColor[0] = 0.3f, s.sampler.borderColor[1] = -7;
      tryOut(join({form.name, kFilters[filter], kModes[address], normalized ? "unit" : "texels"}), s);
    }
  }
  Setup mixed = setupOf(k3, kF32, 1, 1, 0, true);
  mixed.sampler.addressMode[1] = cudaAddressModeBorder;
  mixed.sampler.addressMode[2] = cudaAddressModeMirror;
  tryOut("3d.mixed-modes", mixed);
  for (unsigned width : {8192, 8193, 65536, 65537}) {
    tryOut(join({"wide", std::to_string(width)}), setupOf({"", k1D, width}, kF32, 1, 1, 0, true));
  }
  tryOut("wide.3d", setupOf({"", k3D, 9000, 2, 2}, kF32, 1, 1, 0, true));
  tryOut("deep.3d", setupOf({"", k3D, 2, 2, 9000}, kF32, 1, 1, 0, true));
}

static void formats() {
  const auto tryFormat = [](Form form, Format format, int channels, int filter, int address) {
    Setup s = setupOf(form, format, channels, filter, address, false);
    const float colour[] = {0.3337f, -0.71f, 300.7f, 1e-40f};
    std::memcpy(s.sampler.borderColor, colour, sizeof colour);
    tryOut(join({form.name, format.name, std::to_string(channels), kFilters[filter], kModes[address]}), s);
  };
  for (Format format : kWhole) {
    for (int channels : {1, 2, 4}) tryFormat(k2, format, channels, 0, channels == 4 ? 3 : 1);
    tryFormat(kFlat, format, 4, 0, 1);
  }
  for (Format format : kFiltered) {
    for (int filter : {0, 1}) {
      for (int channels : {1, 2, 4}) tryFormat(k2, format, channels, filter, channels == 4 ? 3 : 1);
      tryFormat(k3, format, 4, filter, 1);
    }
    tryFormat(kFlat, format, 2, 0, 1);
    for (int channel = 0; channel < 4; ++channel) {
      Setup s = setupOf(k2, format, 4, channel % 2, channel, true);
      s.way = kGather + channel;
      tryOut(join({"gather", format.name, kModes[channel]}), s);
    }
  }
  Setup gather = setupOf(k2, kWhole[1], 2, 0, 1, false);
  gather.way = kGather + 1;
  tryOut("gather.s8", gather);
  for (int filter : {0, 1}) {
    Setup s = setupOf(k2, kFiltered[2], 4, filter, 1, false);
    s.sampler.sRGB = 1;
    tryOut(join({"srgb", kFilters[filter]}), s, filter == 0);
  }
}

static Setup mipmapped(Form form, Format format, int filter, int between, int way) {
  Setup s = setupOf(form, format, 1, filter, 0, true);
  s.levels = 3, s.way = way;
  s.sampler.mipmapFilterMode = cudaTextureFilterMode(between);
  s.sampler.maxMipmapLevelClamp = 9;
  return s;
}

static void mipmaps() {
  for (int choice = 0; choice < 4; ++choice) {
    const int filter = choice / 2, between = choice % 2;
    for (Form form : {k1, k2, k3, kRows, kSheets, kFaces}) {
      tryOut(join({"lod", form.name, kFilters[filter], kFilters[between]}),
             mipmapped(form, kF32, filter, between, kLod));
    }
    Setup s = mipmapped(k2, kF32, filter, between, choice == 3 ? kPlain : kLod);
    s.sampler.mipmapLevelBias = choice == 0 ? -0.4f : 0.7f;
    s.sampler.minMipmapLevelClamp = 0.3f, s.sampler.maxMipmapLevelClamp = 1.6f;
    tryOut(join({"lod.biased", kFilters[filter], kFilters[between]}), s);
    s = setupOf(kFaces, kF32, 1, filter, between, true);
    s.sampler.seamlessCubemap = 1;
    tryOut(join({"seamless", kFilters[filter], kModes[between]}), s);
  }
  for (Format format : kFiltered) tryOut(join({"lod", format.name}), mipmapped(k2, format, 1, 1, kLod));
  for (Form form : {k1, k2, k3, kSheets, Form{"cube", kCube, 64, 64, 6}}) {
    tryOut(join({"grad", form.name}), mipmapped(form, kF32, 1, 1, kGrad), false);
  }
}

int main(int argc, char** argv) {
  only = argc > 1 ? argv[1] : nullptr;
  addressModes();
  formats();
  mipmaps();
}
