// cuBLAS's handles and their settings, and its copies.
#include <optional>
#include <string_view>

#include "cuda/libraries/stand_ins/blas_call.h"

namespace gridstride::library {
namespace {

template <class Use>
int withBlasHandle(std::string_view call, Word handle, Use use) {
  std::optional<Refusal> why;
  BlasHandle* found = blasHandles().find(handle, "handle", why);
  return found != nullptr ? use(*found) : refuseBlas(call, *why, kNotInitialized);
}

template <class T>
int setSetting(std::string_view call, Word handle, T BlasHandle::*setting, T value, bool allowed) {
  return withBlasHandle(call, handle, [&](BlasHandle& found) -> int {
    if (!allowed) return refuseBlas(call, badValue("mode", value));
    found.*setting = value;
    return kBlasSuccess;
  });
}

template <class T>
int getSetting(std::string_view call, Word handle, T BlasHandle::*setting, T* result) {
  return withBlasHandle(call, handle, [&](BlasHandle& found) -> int {
    if (result == nullptr) return refuseBlas(call, badValue("result", 0));
    *result = found.*setting;
    return kBlasSuccess;
  });
}

constexpr Word kToDevice = 1, kToHost = 2;  // cudaMemcpyKind

// A matrix, or a vector as a matrix of one row.
struct BlasCopy {
  Size rows, columns, elementSize;
  Word from;
  Size fromLeading;
  Word to;
  Size toLeading;
};

int copyForBlas(std::string_view call, Word kind, const BlasCopy& copy,
                std::optional<Word> stream) {
  const bool vector = call.find("Vector") != call.npos;
  const Size size = copy.elementSize;
  if (size <= 0) return refuseBlas(call, badValue("elemSize", size));
  if (copy.fromLeading <= 0)
    return refuseBlas(call, badValue(vector ? "incx" : "lda", copy.fromLeading));
  if (copy.toLeading <= 0)
    return refuseBlas(call, badValue(vector ? "incy" : "ldb", copy.toLeading));
  if (copy.rows < 0) return refuseBlas(call, badValue("rows", copy.rows));
  if (copy.columns < 0) {
    return refuseBlas(call, badValue(vector ? "n" : "cols", copy.columns),
                      vector ? kMappingError : kInvalidValue);
  }
  const protocol::Copy request{.to = {copy.to, Word(copy.toLeading) * size},
                               .from = {copy.from, Word(copy.fromLeading) * size},
                               .width = Word(copy.rows) * size,
                               .height = Word(copy.columns),
                               .kind = kind,
                               .async = stream.has_value(),
                               .stream = stream.value_or(0)};
  return send(call, request) == 0 ? kBlasSuccess : kMappingError;
}

}  // namespace

GRIDSTRIDE_EXPORT int cublasCreate_v2(Word* handle) {
  if (handle == nullptr) return refuseBlas(__func__, badValue("handle", 0));
  *handle = blasHandles().make({});
  return kBlasSuccess;
}

GRIDSTRIDE_EXPORT int cublasDestroy_v2(Word handle) {
  return withBlasHandle("cublasDestroy", handle, [&](BlasHandle& /*found*/) {
    blasHandles().destroy(handle);
    send("cublasDestroy", protocol::DeviceSync{});
    return kBlasSuccess;
  });
}

GRIDSTRIDE_EXPORT int cublasSetStream_v2(Word handle, Word stream) {
  return setSetting(__func__, handle, &BlasHandle::stream, stream, true);
}
GRIDSTRIDE_EXPORT int cublasGetStream_v2(Word handle, Word* stream) {
  return getSetting(__func__, handle, &BlasHandle::stream, stream);
}
GRIDSTRIDE_EXPORT int cublasSetPointerMode_v2(Word handle, int mode) {
  return setSetting(__func__, handle, &BlasHandle::pointerMode, mode, mode == 0 || mode == 1);
}
GRIDSTRIDE_EXPORT int cublasGetPointerMode_v2(Word handle, int* mode) {
  return getSetting(__func__, handle, &BlasHandle::pointerMode, mode);
}
GRIDSTRIDE_EXPORT int cublasSetMathMode(Word handle, int mode) {
  return setSetting(__func__, handle, &BlasHandle::mathMode, mode, mode >= 0 && mode < 32);
}
GRIDSTRIDE_EXPORT int cublasGetMathMode(Word handle, int* mode) {
  return getSetting(__func__, handle, &BlasHandle::mathMode, mode);
}
GRIDSTRIDE_EXPORT int cublasSetAtomicsMode(Word handle, int mode) {
  return setSetting(__func__, handle, &BlasHandle::atomicsMode, mode, mode == 0 || mode == 1);
}
GRIDSTRIDE_EXPORT int cublasGetAtomicsMode(Word handle, int* mode) {
  return getSetting(__func__, handle, &BlasHandle::atomicsMode, mode);
}

// The stand-in needs no room, so it only holds the address to NVIDIA's rule.
GRIDSTRIDE_EXPORT int cublasSetWorkspace_v2(Word handle, Word workspace, Word /*bytes*/) {
  return withBlasHandle("cublasSetWorkspace", handle, [&](BlasHandle& /*found*/) -> int {
    if (workspace % 256 == 0) return kBlasSuccess;
    return refuseBlas("cublasSetWorkspace", badValue("workspace", workspace));
  });
}

GRIDSTRIDE_EXPORT int cublasGetVersion_v2(Word /*handle*/, int* version) {
  if (version == nullptr) return refuseBlas(__func__, badValue("version", 0));
  *version = kBlasVersionNumber;
  return kBlasSuccess;
}
GRIDSTRIDE_EXPORT int cublasGetProperty(int part, int* value) {
  if (givePartOfVersion(kBlasVersion, part, value)) return kBlasSuccess;
  return refuseBlas(__func__, badValue("type", part));
}
GRIDSTRIDE_EXPORT const char* cublasGetStatusName(int status) { return nameOfBlasStatus(status); }
GRIDSTRIDE_EXPORT const char* cublasGetStatusString(int status) { return textOfBlasStatus(status); }

#define GRIDSTRIDE_BLAS_COPIES(verb, kind, suffix, Int)                                            \
  GRIDSTRIDE_EXPORT int cublas##verb##Vector##suffix(Int n, Int size, Word x, Int incx, Word y,    \
                                                     Int incy) {                                   \
    return copyForBlas(__func__, kind, {1, n, size, x, incx, y, incy}, {});                        \
  }                                                                                                \
  GRIDSTRIDE_EXPORT int cublas##verb##VectorAsync##suffix(Int n, Int size, Word x, Int incx,       \
                                                          Word y, Int incy, Word stream) {         \
    return copyForBlas(__func__, kind, {1, n, size, x, incx, y, incy}, stream);                    \
  }                                                                                                \
  GRIDSTRIDE_EXPORT int cublas##verb##Matrix##suffix(Int rows, Int columns, Int size, Word a,      \
                                                     Int lda, Word b, Int ldb) {                   \
    return copyForBlas(__func__, kind, {rows, columns, size, a, lda, b, ldb}, {});                 \
  }                                                                                                \
  GRIDSTRIDE_EXPORT int cublas##verb##MatrixAsync##suffix(Int rows, Int columns, Int size, Word a, \
                                                          Int lda, Word b, Int ldb, Word stream) { \
    return copyForBlas(__func__, kind, {rows, columns, size, a, lda, b, ldb}, stream);             \
  }

GRIDSTRIDE_BLAS_COPIES(Set, kToDevice, , int)
GRIDSTRIDE_BLAS_COPIES(Set, kToDevice, _64, Size)
GRIDSTRIDE_BLAS_COPIES(Get, kToHost, , int)
GRIDSTRIDE_BLAS_COPIES(Get, kToHost, _64, Size)

}  // namespace gridstride::library
