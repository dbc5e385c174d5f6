// The calls of the driver that a program needs for tensor maps, by -lcuda or from the runtime.
#include <cuda.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "cuda/libcudart/call.h"
#include "device/memory/tensor_map.h"

using namespace gridstride::stand_in;
using gridstride::device::TensorMap;

namespace {

struct DriverError {
  CUresult code;
  const char *name, *text;
};

// Those that these calls return.
constexpr DriverError kDriverErrors[] = {
    {CUDA_SUCCESS, "CUDA_SUCCESS", "no error"},
    {CUDA_ERROR_INVALID_VALUE, "CUDA_ERROR_INVALID_VALUE", "invalid argument"},
    {CUDA_ERROR_NOT_INITIALIZED, "CUDA_ERROR_NOT_INITIALIZED", "initialization error"}};

CUresult describeDriverError(CUresult code, const char** words, const char* DriverError::*field) {
  const auto* found = std::find_if(std::begin(kDriverErrors), std::end(kDriverErrors),
                                   [&](const DriverError& error) { return error.code == code; });
  if (words == nullptr) return CUDA_ERROR_INVALID_VALUE;
  *words = found != std::end(kDriverErrors) ? found->*field : nullptr;
  return *words != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

// What is too large for its field stays so, and makes the map invalid.
template <class Field>
void setSaturated(Field& field, std::uint32_t value) {
  field = static_cast<Field>(std::min<std::uint32_t>(value, 0xff));
}

CUresult giveMap(CUtensorMap* result, const TensorMap& map) {
  if (!map.isValid()) return CUDA_ERROR_INVALID_VALUE;
  std::memcpy(static_cast<void*>(result), &map, sizeof map);
  return CUDA_SUCCESS;
}

cudaError_t findDriverCall(const char* name, const char* symbol, void** function, unsigned version,
                           cudaDriverEntryPointQueryResult* outcome) {
  struct Entry {
    std::string_view name;
    void* function;
    unsigned since;
  };
  const Entry entries[] = {
      {"cuInit", reinterpret_cast<void*>(cuInit), 2000},
      {"cuGetErrorName", reinterpret_cast<void*>(cuGetErrorName), 6000},
      {"cuGetErrorString", reinterpret_cast<void*>(cuGetErrorString), 6000},
      {"cuTensorMapEncodeTiled", reinterpret_cast<void*>(cuTensorMapEncodeTiled), 12000},
      {"cuTensorMapReplaceAddress", reinterpret_cast<void*>(cuTensorMapReplaceAddress), 12000}};
  if (symbol == nullptr || function == nullptr || version > CUDART_VERSION) return refuse(name);
  const std::string_view wanted = symbol;
  const auto* found = std::find_if(std::begin(entries), std::end(entries),
                                   [&](const Entry& entry) { return entry.name == wanted; });
  const bool known = found != std::end(entries);
  if (!known && wanted.size() > 2 && wanted.substr(0, 2) == "cu" && wanted[2] >= 'A' &&
      wanted[2] <= 'Z') {
    lacks(wanted);
  }
  *function = known && version >= found->since ? found->function : nullptr;
  if (outcome != nullptr) {
    *outcome = *function != nullptr ? cudaDriverEntryPointSuccess
               : known              ? cudaDriverEntryPointVersionNotSufficent
                                    : cudaDriverEntryPointSymbolNotFound;
  }
  return report(name);
}

}  // namespace

extern "C" {

CUresult cuInit(unsigned flags) {
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  driverStarted = true;
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult code, const char** name) {
  return describeDriverError(code, name, &DriverError::name);
}

CUresult cuGetErrorString(CUresult code, const char** text) {
  return describeDriverError(code, text, &DriverError::text);
}

CUresult cuTensorMapEncodeTiled(CUtensorMap* result, CUtensorMapDataType type, cuuint32_t rank,
                                void* address, const cuuint64_t* sizes, const cuuint64_t* strides,
                                const cuuint32_t* box, const cuuint32_t* steps,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  if (!driverStarted) return CUDA_ERROR_NOT_INITIALIZED;
  if (result == nullptr || sizes == nullptr || box == nullptr || steps == nullptr ||
      strides == nullptr || rank > TensorMap::kMostDimensions ||
      static_cast<unsigned>(promotion) > CU_TENSOR_MAP_L2_PROMOTION_L2_256B) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  TensorMap map;
  map.address = word(address);
  map.rank = rank;
  setSaturated(map.type, type);
  setSaturated(map.interleave, interleave);
  setSaturated(map.swizzle, swizzle);
  setSaturated(map.fillsWithNan, fill);
  for (unsigned k = 0; k < rank; ++k) {
    map.sizes[k] = sizes[k];
    if (k > 0) map.strides[k - 1] = strides[k - 1];
    map.box[k] = box[k];
    setSaturated(map.steps[k], steps[k]);
  }
  return giveMap(result, map);
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* result, void* address) {
  if (!driverStarted) return CUDA_ERROR_NOT_INITIALIZED;
  if (result == nullptr) return CUDA_ERROR_INVALID_VALUE;
  TensorMap map;
  std::memcpy(static_cast<void*>(&map), result, sizeof map);
  map.address = word(address);
  return giveMap(result, map);
}

cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** function,
                                    unsigned long long /*flags*/,
                                    cudaDriverEntryPointQueryResult* outcome) {
  return findDriverCall(__func__, symbol, function, CUDART_VERSION, outcome);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** function, unsigned version,
                                             unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult* outcome) {
  return findDriverCall(__func__, symbol, function, version, outcome);
}

}  // extern "C"
