#include "scenario.h"

constexpr int w = 32, h = 16;
constexpr size_t row = w * sizeof(float);
constexpr auto H2D = cudaMemcpyHostToDevice, D2H = cudaMemcpyDeviceToHost;
const dim3 tile(w, h);
using Texture = cudaTextureObject_t;
using Surface = cudaSurfaceObject_t;

__global__ void sample(Texture t, float* out, float shift = 0.5f) {
  int x = threadIdx.x, y = threadIdx.y;
  out[y * w + x] = 2 * tex2D<float>(t, x + shift, y + 0.5f);  // <-- arrayFreedFirst, objectDestroyedFirst, destroyedBetweenRepeats, arrayForTexture, surfaceForTexture, neverUploaded, uploadWidthInTexels, filterReachesUnsetTexel, floatsFromBytes, planeCallOnLinear, planeCallOnLayers, uploadInOtherStream, pitchedTooTall, textureRefused
}

__global__ void fetch(Texture t, float* out, int shift = 0) {
  out[threadIdx.x] = tex1Dfetch<float>(t, threadIdx.x + shift);  // <-- bufferFreedFirst, overHostMemory, sizeInElements, fetchPastTheEnd, largerThanItsBuffer, fetchOnArray, unsetValueReachesHost
}

__global__ void paint(Surface s, int scale, int dx = 0, int dy = 0,
                      cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  int x = threadIdx.x, y = threadIdx.y;
  surf2Dwrite(1.0f * x + blockIdx.x, s, (x + dx) * scale, y + dy, mode);  // <-- xInTexels, pastTheRow, pastTheRows, blocksWriteOneTexel, clampedWritesMeet
}

// An image of w by h floats, in an array and in linear memory. Texel (x, y) is y * w + x.
struct Setup {
  float host[h * w], *in, *out;
  cudaArray_t image;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaTextureDesc how{};

  Setup(size_t uploaded = row) {
    for (int i = 0; i < w * h; ++i) host[i] = i;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, sizeof host);
    cudaMemcpy(in, host, sizeof host, H2D);
    cudaMallocArray(&image, &format, w, h, cudaArraySurfaceLoadStore);
    cudaMemcpy2DToArray(image, 0, 0, host, row, uploaded, h, H2D);
    cudaDeviceSynchronize();
  }
  ~Setup() {
    cudaFree(in);
    cudaFree(out);
    cudaFreeArray(image);
  }

  Texture over(cudaResourceDesc resource) {
    Texture t = 0;
    cudaCreateTextureObject(&t, &resource, &how, nullptr);  // <-- textureRefused, overFreedArray, pitchInTexels, offsetPointer
    return t;
  }
  Texture texture(cudaArray_t array) { return over({cudaResourceTypeArray, {{array}}}); }
  Texture texture() { return texture(image); }
  Texture linear(void* data, size_t size) {
    cudaResourceDesc resource{cudaResourceTypeLinear};
    resource.res.linear = {data, format, size};
    return over(resource);
  }
  Texture pitched(size_t height, size_t pitch) {
    cudaResourceDesc resource{cudaResourceTypePitch2D};
    resource.res.pitch2D = {in, format, w, height, pitch};
    return over(resource);
  }
  Surface surface() {
    cudaResourceDesc resource{cudaResourceTypeArray, {{image}}};
    Surface s;
    cudaCreateSurfaceObject(&s, &resource);  // <-- surfaceWithoutFlag
    return s;
  }
  // Another array takes the image's place.
  void replace(cudaChannelFormatDesc other, int layers = 0, unsigned flags = 0) {
    cudaFreeArray(image);
    cudaMalloc3DArray(&image, &other, make_cudaExtent(w, h, layers), flags);
    cudaMemcpy2DToArray(image, 0, 0, host, row, w * other.x / 8, h, H2D);
  }
  float result(int i) {
    cudaMemcpy(host, out, (i + 1) * sizeof(float), D2H);
    return host[i];
  }
  float texel(int x, int y) {
    cudaMemcpy2DFromArray(host, row, image, 0, 0, row, h, D2H);
    return host[y * w + x];
  }
};

SCENARIO(readsAnArray, "clean") {
  Setup s;
  Texture t = s.texture();
  sample<<<1, tile>>>(t, s.out);
  cudaDestroyTextureObject(t);
  CHECK(s.result(70) == 140);
}

SCENARIO(readsPitchedAndLinearMemory, "clean") {
  Setup s;
  sample<<<1, tile>>>(s.pitched(h, row), s.out);
  CHECK(s.result(70) == 140);
  fetch<<<1, w>>>(s.linear(s.in + 128, 3 * row), s.out, 2 * w);
  CHECK(s.result(1) == 193);
}

SCENARIO(arrayFreedFirst, "use-after-free: tex2D uses") {
  Setup s;
  Texture t = s.texture();
  s.replace(s.format);
  sample<<<1, tile>>>(t, s.out);
}

SCENARIO(bufferFreedFirst, "use-after-free: holds no copy") {
  Setup s;
  Texture t = s.linear(s.in, row);
  cudaFree(s.in);
  s.in = nullptr;
  fetch<<<1, w>>>(t, s.out);
}

SCENARIO(objectDestroyedFirst, "use-after-free: a texture object that has been destroyed") {
  Setup s;
  Texture t = s.texture();
  cudaDestroyTextureObject(t);
  sample<<<1, tile>>>(t, s.out);
}

SCENARIO(destroyedBetweenRepeats, "use-after-free: has been destroyed") {
  Setup s;
  Texture t = s.texture();
  for (int i = 0; i < 8; ++i) {
    if (i == 7) cudaDestroyTextureObject(t);
    sample<<<1, tile>>>(t, s.out);
  }
}

SCENARIO(uploadBetweenRepeats, "clean") {
  Setup s;
  Texture t = s.texture();
  for (int i = 0; i < 8; ++i) {
    if (i == 7) cudaMemcpy2DToArray(s.image, 4, 0, &s.host[50], 4, 4, 1, H2D);
    sample<<<1, tile>>>(t, s.out);
  }
  CHECK(s.result(1) == 100);
}

SCENARIO(overFreedArray, "use-after-free: cudaCreateTextureObject uses") {
  Setup s;
  cudaArray_t old = s.image;
  s.replace(s.format);
  s.texture(old);
}

SCENARIO(copyToFreedArray, "use-after-free: cudaMemcpy2DToArray uses") {
  Setup s;
  cudaArray_t old = s.image;
  s.replace(s.format);
  cudaMemcpy2DToArray(old, 0, 0, s.host, row, row, h, H2D);  // <--
}

SCENARIO(arrayForTexture, "out-of-bounds: which is no texture object") {
  Setup s;
  sample<<<1, tile>>>((Texture)s.image, s.out);
}

SCENARIO(surfaceForTexture, "wrong-result: needs a texture object") {
  Setup s;
  sample<<<1, tile>>>(s.surface(), s.out);
}

SCENARIO(textureRefused, "out-of-bounds: tex2D is given 0", "caution: Linear filtering gives floats") {
  Setup s;
  s.replace(cudaCreateChannelDesc<unsigned char>());
  s.how.filterMode = cudaFilterModeLinear;
  sample<<<1, tile>>>(s.texture(), s.out);
}

SCENARIO(offsetPointer, "caution: a multiple of 512 bytes") {
  Setup s;
  CHECK(s.linear(s.in + 1, row) == 0);
}

SCENARIO(threeChannels, "caution: float3 and double are no formats") {
  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
  cudaMallocArray(&array, &format, w, h);  // <--
}

SCENARIO(overHostMemory, "host-pointer-on-device: memory which is not the device's") {
  Setup s;
  alignas(512) static float numbers[w];
  fetch<<<1, w>>>(s.linear(numbers, row), s.out);
}

SCENARIO(sizeInElements, "out-of-bounds: sizeInBytes a number of bytes") {
  Setup s;
  fetch<<<1, w * h>>>(s.linear(s.in, w * h), s.out);
}

SCENARIO(fetchPastTheEnd, "caution: reads element 32, but the texture has 32 elements") {
  Setup s;
  fetch<<<1, w>>>(s.linear(s.in, row), s.out, 1);
  CHECK(s.result(w - 1) == 0);
}

SCENARIO(largerThanItsBuffer, "out-of-bounds: which has 2048 bytes") {
  Setup s;
  fetch<<<1, w>>>(s.linear(s.in, 4 * sizeof s.host), s.out, w * h - 1);
}

SCENARIO(pitchedTooTall, "out-of-bounds: tex2D reads outside") {
  Setup s;
  sample<<<1, tile>>>(s.pitched(h, 2 * row), s.out);
}

SCENARIO(pitchInTexels, "out-of-bounds: the pitch is 32, but a row of 32 texels has 128 bytes") {
  Setup s;
  s.pitched(h, w);
}

SCENARIO(neverUploaded, "uninitialized-read: texel (0, 0) of") {
  Setup s(0);
  sample<<<1, tile>>>(s.texture(), s.out);
}

SCENARIO(uploadWidthInTexels, "uninitialized-read: filled only 32 of the 128 bytes") {
  Setup s(w);
  sample<<<1, tile>>>(s.texture(), s.out);
}

SCENARIO(filterReachesUnsetTexel, "uninitialized-read: texel (4, 0) of") {
  Setup s(4 * sizeof(float));
  s.how.filterMode = cudaFilterModeLinear;
  sample<<<1, dim3(4, h)>>>(s.texture(), s.out, 0.75f);
}

SCENARIO(filterGivesUnsetTexelNoWeight, "clean") {
  Setup s(4 * sizeof(float));
  s.how.filterMode = cudaFilterModeLinear;
  sample<<<1, dim3(4, h)>>>(s.texture(), s.out);
  CHECK(s.result(3) == 6);
}

SCENARIO(unsetValueReachesHost, "uninitialized-read: nothing has written it") {
  Setup s;
  float* empty;
  cudaMalloc(&empty, row);
  fetch<<<1, w>>>(s.linear(empty, row), s.out);
  if (s.result(3) > 1) std::puts("large");
  cudaFree(empty);
}

SCENARIO(floatsFromBytes, "wrong-result: asks for floats, but the texture gives integers") {
  Setup s;
  s.replace(cudaCreateChannelDesc<unsigned char>());
  sample<<<1, tile>>>(s.texture(), s.out);
}

SCENARIO(floatsFromNormalizedBytes, "clean") {
  Setup s;
  std::memset(s.host, 255, sizeof s.host);
  s.replace(cudaCreateChannelDesc<unsigned char>());
  s.how.readMode = cudaReadModeNormalizedFloat;
  sample<<<1, tile>>>(s.texture(), s.out);
  CHECK(s.result(9) == 2);
}

__global__ void sampleInts(Texture t, int* out) { *out = tex2D<int>(t, 1, 1); }  // <-- intsFromFloats

SCENARIO(intsFromFloats, "wrong-result: asks for integers") {
  Setup s;
  sampleInts<<<1, 1>>>(s.texture(), (int*)s.out);
}

SCENARIO(planeCallOnLinear, "wrong-result: tex2D is not the call for linear memory") {
  Setup s;
  sample<<<1, tile>>>(s.linear(s.in, row), s.out);
}

SCENARIO(fetchOnArray, "wrong-result: tex1Dfetch is not the call for an array of two") {
  Setup s;
  fetch<<<1, w>>>(s.texture(), s.out);
}

SCENARIO(planeCallOnLayers, "caution: tex2D is not the call for an array with layers") {
  Setup s;
  s.replace(s.format, 2, cudaArrayLayered);
  sample<<<1, tile>>>(s.texture(), s.out);
}

__global__ void lookUp(Texture t, float* out) { *out = tex1D<float>(t, 5.5f); }

SCENARIO(tableOfOneRow, "clean") {
  Setup s;
  cudaArray_t table;
  cudaMallocArray(&table, &s.format, w, 1);
  cudaMemcpy2DToArray(table, 0, 0, s.host, row, row, 1, H2D);
  lookUp<<<1, 1>>>(s.texture(table), s.out);
  CHECK(s.result(0) == 5);
  cudaFreeArray(table);
}

__global__ void pick(const Texture* textures, float* out) {
  out[threadIdx.x] = tex1Dfetch<float>(textures[threadIdx.x % 2], threadIdx.x);
}

SCENARIO(eachLaneHasItsTexture, "clean") {
  Setup s;
  Texture both[] = {s.linear(s.in, row), s.linear(s.in + 128, row)}, *table;
  cudaMalloc(&table, sizeof both);
  cudaMemcpy(table, both, sizeof both, H2D);
  pick<<<1, w>>>(table, s.out);
  CHECK(s.result(4) == 4 && s.result(5) == 133);
  cudaFree(table);
}

SCENARIO(paintsASurface, "clean") {
  Setup s(0);
  paint<<<1, tile>>>(s.surface(), 4);
  sample<<<1, tile>>>(s.texture(), s.out);
  CHECK(s.texel(5, 3) == 5 && s.result(w + 7) == 14);
}

SCENARIO(xInTexels, "misaligned-access: surf2Dwrite is given x = 1, which is no multiple of the 4") {
  Setup s;
  paint<<<1, tile>>>(s.surface(), 1);
}

SCENARIO(pastTheRow, "out-of-bounds: x = 128, but a row of 32 texels has 128 bytes") {
  Setup s;
  paint<<<1, tile>>>(s.surface(), 4, 1);
}

SCENARIO(pastTheRows, "out-of-bounds: y = 16, but the surface has 16 rows") {
  Setup s;
  paint<<<1, tile>>>(s.surface(), 4, 0, 1);
}

SCENARIO(zeroModeDropsTheRest, "clean") {
  Setup s;
  paint<<<1, tile>>>(s.surface(), 4, 1, 1, cudaBoundaryModeZero);
  CHECK(s.texel(w - 1, h - 1) == w - 2 && s.texel(0, 1) == w);
}

SCENARIO(clampedWritesMeet, "data-race: texel (31, 0) of") {
  Setup s;
  paint<<<1, w>>>(s.surface(), 4, 1, 0, cudaBoundaryModeClamp);
}

SCENARIO(blocksWriteOneTexel, "data-race: texel (0, 0) of") {
  Setup s;
  paint<<<2, tile>>>(s.surface(), 4);
}

SCENARIO(surfaceWithoutFlag, "caution: without cudaArraySurfaceLoadStore") {
  Setup s;
  s.replace(s.format);
  s.surface();
}

__global__ void shiftLeft(Surface s, int by, bool wait) {
  float value = surf2Dread<float>(s, (threadIdx.x + by) * 4, 0, cudaBoundaryModeZero);
  if (wait) __syncthreads();
  surf2Dwrite(value + 1, s, threadIdx.x * 4, 0);  // <-- surfaceShiftedInPlace
}

SCENARIO(surfaceShiftedInPlace, "data-race: texel (1, 0) of") {
  Setup s;
  shiftLeft<<<1, w>>>(s.surface(), 1, false);
}

SCENARIO(surfaceUpdatedInPlace, "clean") {
  Setup s;
  shiftLeft<<<1, w>>>(s.surface(), 0, false);
  shiftLeft<<<1, w>>>(s.surface(), 1, true);
  CHECK(s.texel(3, 0) == 6);
}

__global__ void readBack(Surface s, float* out) {
  surf2Dwrite(7.0f, s, 0, 0);
  *out = surf2Dread<float>(s, 0, 0);  // <-- surfaceReadBack
}

SCENARIO(surfaceReadBack, "caution: after the same launch has written it") {
  Setup s;
  readBack<<<1, 1>>>(s.surface(), s.out);
  CHECK(s.result(0) == 7);
}

__global__ void twoSteps(Texture t, float* data, float* out, int shift) {
  data[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = tex1Dfetch<float>(t, threadIdx.x + shift);  // <-- fetchesItsOwnWrite
}

SCENARIO(fetchesItsOwnWrite, "data-race: even after a barrier") {
  Setup s;
  twoSteps<<<1, w>>>(s.linear(s.in, 2 * row), s.in, s.out, 0);
}

SCENARIO(writesAnotherPartOfTheBuffer, "clean") {
  Setup s;
  twoSteps<<<1, w>>>(s.linear(s.in, 2 * row), s.in, s.out, w);
  CHECK(s.result(2) == w + 2);
}

SCENARIO(writesAfterItsOwnFetch, "clean") {
  Setup s;
  fetch<<<1, w>>>(s.linear(s.in, row), s.in);
}

__global__ void smooth(Texture t, Surface s) {
  int x = threadIdx.x, y = threadIdx.y;
  float sum = tex2D<float>(t, x - 1, y) + tex2D<float>(t, x, y - 1);  // <-- smoothedInPlace
  surf2Dwrite(sum / 2, s, x * 4, y);
}

SCENARIO(smoothedInPlace, "data-race: is read through a texture") {
  Setup s;
  smooth<<<1, tile>>>(s.texture(), s.surface());
}

static void uploadThenSample(bool wait) {
  Setup s;
  cudaStream_t a, b;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  cudaMemcpy2DToArrayAsync(s.image, 0, 0, s.in, row, row, h, cudaMemcpyDeviceToDevice, a);
  if (wait) cudaStreamSynchronize(a);
  sample<<<1, tile, 0, b>>>(s.texture(), s.out);
}

SCENARIO(uploadInOtherStream, "missing-sync: texel (0, 0) of") { uploadThenSample(false); }

SCENARIO(uploadIsWaitedFor, "clean") { uploadThenSample(true); }

SCENARIO(bufferOverwrittenUnderATexture, "missing-sync: cudaMemsetAsync") {
  Setup s;
  cudaStream_t a, b;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  fetch<<<1, w, 0, a>>>(s.linear(s.in, row), s.out);
  cudaMemsetAsync(s.in, 0, row, b);  // <--
}

SCENARIO(extentInBytes, "bad-copy: copies 128 texels of each row") {
  Setup s;
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(s.host, row, w, h);
  copy.dstArray = s.image;
  copy.extent = make_cudaExtent(row, h, 1);
  copy.kind = H2D;
  cudaMemcpy3D(&copy);  // <--
}

SCENARIO(arrayGivenToMemcpy, "bad-copy: a handle and no pointer") {
  Setup s;
  cudaMemcpy(s.image, s.host, row, H2D);  // <--
}

SCENARIO(arrayGivenToFree, "bad-free: cudaFree is given a CUDA array") {
  Setup s;
  cudaFree(s.image);  // <--
  s.image = nullptr;
}

SCENARIO(pointerGivenToFreeArray, "bad-free: did not make") {
  Setup s;
  cudaFreeArray((cudaArray_t)s.in);  // <--
}

SCENARIO(arrayFreedTwice, "bad-free: freed a second time") {
  Setup s;
  cudaFreeArray(s.image);
  cudaFreeArray(s.image);  // <--
  s.image = nullptr;
}

SCENARIO(arrayLeaked, "leak: until cudaFreeArray is called") {
  cudaArray_t kept;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMallocArray(&kept, &format, w, h);  // <--
}

SCENARIO(onlyALevelIsFreed, "leak: until cudaFreeMipmappedArray is called") {
  cudaMipmappedArray_t pyramid;
  cudaArray_t level;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMallocMipmappedArray(&pyramid, &format, make_cudaExtent(w, h, 0), 3);  // <--
  cudaGetMipmappedArrayLevel(&level, pyramid, 0);
  cudaFreeArray(level);
}
