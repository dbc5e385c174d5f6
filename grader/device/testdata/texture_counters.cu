// Fetches and surface accesses whose requests and sectors Nsight Compute has counted. Each kernel
// is one warp, and every texture and surface is 64 by 64 floats. `smooth` filters linearly.
struct Objects {
  cudaTextureObject_t linear, pitched, array, smooth;
  cudaSurfaceObject_t surface;
};

#define PATTERN(name, ...)                                 \
  extern "C" __global__ void name(Objects o, float* out) { \
    const int i = threadIdx.x;                             \
    __VA_ARGS__;                                           \
  }

PATTERN(linearRow, out[i] = tex1Dfetch<float>(o.linear, i))
PATTERN(linearShifted, out[i] = tex1Dfetch<float>(o.linear, i + 1))
PATTERN(linearStrided, out[i] = tex1Dfetch<float>(o.linear, i * 8))
PATTERN(linearSame, out[i] = tex1Dfetch<float>(o.linear, 3))
PATTERN(linearFew, if (i < 5) out[i] = tex1Dfetch<float>(o.linear, i))
PATTERN(pitchedRow, out[i] = tex2D<float>(o.pitched, i + 0.5f, 0.5f))
PATTERN(pitchedColumn, out[i] = tex2D<float>(o.pitched, 0.5f, i + 0.5f))
PATTERN(pitchedTile, out[i] = tex2D<float>(o.pitched, i % 8 + 0.5f, i / 8 + 0.5f))
PATTERN(arrayRow, out[i] = tex2D<float>(o.array, i + 0.5f, 0.5f))
PATTERN(arrayColumn, out[i] = tex2D<float>(o.array, 0.5f, i + 0.5f))
PATTERN(arrayTile, out[i] = tex2D<float>(o.array, i % 8 + 0.5f, i / 8 + 0.5f))
PATTERN(arrayTwoRows, out[i] = tex2D<float>(o.array, i % 16 + 0.5f, i / 16 + 0.5f))
PATTERN(arrayQuads, out[i] = tex2D<float>(o.array, i / 4 * 2 + i % 2 + 0.5f, i / 2 % 2 + 0.5f))
PATTERN(arraySame, out[i] = tex2D<float>(o.array, 3.5f, 3.5f))
PATTERN(arrayScattered, out[i] = tex2D<float>(o.array, i * 37 % 64 + 0.5f, i * 22 % 64 + 0.5f))
PATTERN(arrayGather, out[i] = tex2Dgather<float4>(o.array, i + 1.f, 1.f).y)
PATTERN(smoothCentres, out[i] = tex2D<float>(o.smooth, i + 0.5f, 1.5f))
PATTERN(smoothRow, out[i] = tex2D<float>(o.smooth, i + 1.f, 1.f))
PATTERN(smoothOddRow, out[i] = tex2D<float>(o.smooth, i + 1.f, 2.f))
PATTERN(smoothColumn, out[i] = tex2D<float>(o.smooth, 1.f, i + 1.f))
PATTERN(surfaceRow, out[i] = surf2Dread<float>(o.surface, i * 4, 0))
PATTERN(surfaceColumn, out[i] = surf2Dread<float>(o.surface, 0, i))
PATTERN(surfaceTile, out[i] = surf2Dread<float>(o.surface, i % 8 * 4, i / 8))
PATTERN(surfaceSame, out[i] = surf2Dread<float>(o.surface, 4, 1))
PATTERN(writtenRow, surf2Dwrite(1.f, o.surface, i * 4, 0))
PATTERN(writtenColumn, surf2Dwrite(1.f, o.surface, 0, i))
PATTERN(writtenTile, surf2Dwrite(1.f, o.surface, i % 8 * 4, i / 8))
PATTERN(writtenFew, if (i < 5) surf2Dwrite(1.f, o.surface, i * 4, 0))
