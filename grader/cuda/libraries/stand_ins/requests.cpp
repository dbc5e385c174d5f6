#include "cuda/libraries/stand_ins/requests.h"

#include <cstdlib>

namespace gridstride::library {

int sendHeader(std::string_view call, protocol::Header header, std::string_view payload) {
  call.substr(0, call.find("_v2")).copy(header.name, sizeof header.name - 1);
  header.size = payload.size();
  gridstrideRequest(&header, payload.data(), nullptr, 0);
  return header.status;
}

int compute(std::string_view call, const Job& job, Word stream) {
  return sendHeader(call, protocol::pack(Compute{stream}),
                    {reinterpret_cast<const char*>(&job), sizeof job});
}

void refuse(std::string_view call, std::string_view status, const Refusal& refusal) {
  sendHeader(call, protocol::pack(refusal), status);
}

void lacks(std::string_view what) {
  send(what, protocol::Lacks{});
  std::abort();
}

std::array<char, 16> parameterName(std::string_view name) {
  std::array<char, 16> letters{};
  name.copy(letters.data(), letters.size() - 1);
  return letters;
}

Number numberOf(int dataType) {
  switch (dataType) {
    case 0: return Number::Float;
    case 1: return Number::Double;
    case 2: return Number::Half;
    case 3: return Number::Int8;
    case 4: return Number::ComplexFloat;
    case 5: return Number::ComplexDouble;
    case 10: return Number::Int32;
    case 14: return Number::Bfloat16;
    default: return Number::None;
  }
}

bool givePartOfVersion(const std::array<int, 3>& version, int part, int* result) {
  if (result == nullptr || part < 0 || part > 2) return false;
  *result = version[part];
  return true;
}

}  // namespace gridstride::library
