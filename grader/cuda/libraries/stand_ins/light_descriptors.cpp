#include "cuda/libraries/stand_ins/light_descriptors.h"

#include <cstddef>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gridstride::library {
namespace {

using Attribute = std::span<std::byte>;

template <class T>
Attribute bytesOfMember(T& member) {
  return std::as_writable_bytes(std::span(&member, 1));
}

// By the numbers of cublasLt.h. Empty for one that the stand-in lacks.
Attribute attributeOf(LightLayout& layout, int number) {
  switch (number) {
    case 0: return bytesOfMember(layout.type);
    case 1: return bytesOfMember(layout.order);
    case 2: return bytesOfMember(layout.rows);
    case 3: return bytesOfMember(layout.columns);
    case 4: return bytesOfMember(layout.leading);
    case 5: return bytesOfMember(layout.batch);
    case 6: return bytesOfMember(layout.batchStep);
    default: return {};
  }
}

Attribute attributeOf(LightProduct& product, int number) {
  switch (number) {
    case 0: return bytesOfMember(product.computeType);
    case 1: return bytesOfMember(product.scaleType);
    case 2: return bytesOfMember(product.pointerMode);
    case 3: return bytesOfMember(product.transA);
    case 4: return bytesOfMember(product.transB);
    case 7: return bytesOfMember(product.epilogue);
    case 8: return bytesOfMember(product.bias);
    case 10: return bytesOfMember(product.biasStep);
    case 11: return bytesOfMember(product.auxiliary);
    case 12: return bytesOfMember(product.auxiliaryLeading);
    case 13: return bytesOfMember(product.auxiliaryStep);
    case 15: return bytesOfMember(product.multiprocessors);
    case 22: return bytesOfMember(product.auxiliaryType);
    case 25: return bytesOfMember(product.fastSums);
    case 26: return bytesOfMember(product.biasType);
    default: return {};
  }
}

Attribute attributeOf(LightPreference& preference, int number) {
  if (number == 1) return bytesOfMember(preference.workspaceBytes);
  if (number == 3) return bytesOfMember(preference.reductions);
  return number >= 5 && number <= 8 ? bytesOfMember(preference.alignments[number - 5])
                                    : Attribute{};
}

template <class T>
int makeLight(std::string_view call, Word* handle, const T& object) {
  if (handle == nullptr) return refuseBlas(call, badValue("handle", 0));
  *handle = lightHandles<T>().make(object);
  return kBlasSuccess;
}

template <class T>
int destroyLight(std::string_view call, Word handle) {
  std::optional<Refusal> why;
  if (handle == 0) return kBlasSuccess;
  if (lightHandles<T>().find(handle, "handle", why) == nullptr) return refuseBlas(call, *why);
  lightHandles<T>().destroy(handle);
  return kBlasSuccess;
}

template <class T, class Use>
int withAttribute(std::string_view call, Word handle, int number, Use use) {
  std::optional<Refusal> why;
  T* object = lightHandles<T>().find(handle, "descriptor", why);
  if (object == nullptr) return refuseBlas(call, *why);
  const Attribute attribute = attributeOf(*object, number);
  if (attribute.empty()) lacks(std::string(call) + " for number " + std::to_string(number));
  return use(attribute);
}

template <class T>
int setAttribute(std::string_view call, Word handle, int number, const void* value, Word size) {
  return withAttribute<T>(call, handle, number, [&](Attribute attribute) -> int {
    if (value == nullptr) return refuseBlas(call, badValue("buf", 0));
    if (size != attribute.size()) return refuseBlas(call, badValue("sizeInBytes", size));
    std::memcpy(attribute.data(), value, size);
    return kBlasSuccess;
  });
}

// A size of 0 asks for the size.
template <class T>
int getAttribute(std::string_view call, Word handle, int number, void* value, Word size,
                 Word* written) {
  return withAttribute<T>(call, handle, number, [&](Attribute attribute) -> int {
    if (size == 0 ? written == nullptr : value == nullptr || size != attribute.size()) {
      return refuseBlas(call, badValue("sizeInBytes", size));
    }
    if (size != 0) std::memcpy(value, attribute.data(), size);
    if (written != nullptr) *written = attribute.size();
    return kBlasSuccess;
  });
}

}  // namespace

GRIDSTRIDE_EXPORT int cublasLtCreate(Word* handle) {
  return makeLight(__func__, handle, LightHandle{});
}
GRIDSTRIDE_EXPORT int cublasLtDestroy(Word handle) {
  return destroyLight<LightHandle>(__func__, handle);
}
GRIDSTRIDE_EXPORT Word cublasLtGetVersion() { return kBlasVersionNumber; }
GRIDSTRIDE_EXPORT const char* cublasLtGetStatusName(int status) { return nameOfBlasStatus(status); }
GRIDSTRIDE_EXPORT const char* cublasLtGetStatusString(int status) {
  return textOfBlasStatus(status);
}

GRIDSTRIDE_EXPORT int cublasLtMatrixLayoutCreate(Word* layout, int type, Word rows, Word columns,
                                                 Signed leading) {
  return makeLight(__func__, layout, LightLayout{type, 0, rows, columns, leading});
}
GRIDSTRIDE_EXPORT int cublasLtMatmulDescCreate(Word* product, int computeType, int scaleType) {
  return makeLight(__func__, product, LightProduct{computeType, scaleType});
}
GRIDSTRIDE_EXPORT int cublasLtMatmulPreferenceCreate(Word* preference) {
  return makeLight(__func__, preference, LightPreference{});
}

#define GRIDSTRIDE_DESCRIPTOR(name, Type)                                                   \
  GRIDSTRIDE_EXPORT int name##Destroy(Word handle) {                                        \
    return destroyLight<Type>(__func__, handle);                                            \
  }                                                                                         \
  GRIDSTRIDE_EXPORT int name##SetAttribute(Word handle, int number, const void* value,      \
                                           Word size) {                                     \
    return setAttribute<Type>(__func__, handle, number, value, size);                       \
  }                                                                                         \
  GRIDSTRIDE_EXPORT int name##GetAttribute(Word handle, int number, void* value, Word size, \
                                           Word* written) {                                 \
    return getAttribute<Type>(__func__, handle, number, value, size, written);              \
  }

GRIDSTRIDE_DESCRIPTOR(cublasLtMatrixLayout, LightLayout)
GRIDSTRIDE_DESCRIPTOR(cublasLtMatmulDesc, LightProduct)
GRIDSTRIDE_DESCRIPTOR(cublasLtMatmulPreference, LightPreference)

}  // namespace gridstride::library
