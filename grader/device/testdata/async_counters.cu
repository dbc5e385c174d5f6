// Patterns of cp.async whose counts Nsight Compute has recorded. They run as <<<2, 64>>>.
#define COPY(name, cache, bytes, to, from, size)                                             \
  extern "C" __global__ void name(int* out, const int* in, int n) {                          \
    __shared__ alignas(16) char tile[16384];                                                 \
    const int t = threadIdx.x;                                                               \
    asm volatile("cp.async." #cache ".shared.global [%0], [%1], " #bytes ", %2; cp.async.wait_all;" \
                 ::"r"(unsigned(__cvta_generic_to_shared(tile + bytes * (to)))),             \
                 "l"(reinterpret_cast<const char*>(in) + bytes * (from)), "r"(size) : "memory"); \
  }

COPY(copy4, ca, 4, t, t, 4)
COPY(copy8, ca, 8, t, t, 8)
COPY(copy16, ca, 16, t, t, 16)
COPY(copy16PastL1, cg, 16, t, t, 16)
COPY(copy4Shifted, ca, 4, t, t + 1, 4)
COPY(copy4FromStride8, ca, 4, t, 8 * t, 4)
COPY(copy4ToStride2, ca, 4, 2 * t, t, 4)
COPY(copy4ToStride32, ca, 4, 32 * t, t, 4)
COPY(copy4ToStride33, ca, 4, 33 * t, t, 4)
COPY(copy8ToStride2, ca, 8, 2 * t, t, 8)
COPY(copy16ToStride2, cg, 16, 2 * t, t, 16)
COPY(copy16ToStride8, cg, 16, 8 * t, t, 16)
COPY(copy16ToPaddedRows, cg, 16, t / 4 * 5 + t % 4, t, 16)
COPY(copy16FromRows, cg, 16, t, t / 4 * 32 + t % 4, 16)
COPY(copy16FromColumn, cg, 16, t, 8 * t, 16)
COPY(copy16HalfZeros, cg, 16, t, t, t % 32 < 16 ? 16 : 0)
