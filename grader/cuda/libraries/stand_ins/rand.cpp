// cuRAND's host API.
#include <array>
#include <optional>
#include <string_view>

#include "cuda/libraries/stand_ins/requests.h"

namespace gridstride::library {
namespace {

struct RandStatus {
  int number;
  const char* name;
};
constexpr RandStatus kNoGenerator{101, "CURAND_STATUS_NOT_INITIALIZED"},
    kWrongGenerator{103, "CURAND_STATUS_TYPE_ERROR"},
    kOutOfRange{104, "CURAND_STATUS_OUT_OF_RANGE"},
    kNotMultiple{105, "CURAND_STATUS_LENGTH_NOT_MULTIPLE"};
constexpr int kPreexistingFailure = 202;

// The values of curandRngType_t and curandOrdering_t.
constexpr int kDefaultType = 100, kXorwowType = 101, kMrgType = 121, kMtgpType = 141,
              kTwisterType = 142, kPhiloxType = 161, kFirstQuasiType = 200, kLastQuasiType = 204;
constexpr int kBestOrder = 100, kDefaultOrder = 101, kSeededOrder = 102, kLegacyOrder = 103,
              kDynamicOrder = 104;

constexpr std::array<int, 3> kRandVersion{10, 4, 0};

struct RandGenerator {
  int type = 0, ordering = kDefaultOrder;
  bool onHost = false;
  Word stream = 0, seed = 0;
  Word offset = 0;  // it grows with each whole turn, and a new seed starts from there
  Word cursor = 0;
  bool reseeds = true;

  bool isTwister() const { return type == kMtgpType || type == kTwisterType; }

  // The twisters need NVIDIA's tables, so they give XORWOW's numbers.
  Engine engine() const {
    if (type == kMrgType) return ordering == kLegacyOrder ? Engine::LegacyMrg : Engine::Mrg;
    return type == kPhiloxType ? Engine::Philox : Engine::Xorwow;
  }

  template <class T>
  int change(T& setting, T value) {
    reseeds = reseeds || setting != value;
    setting = value;
    return 0;
  }
};

Handles<RandGenerator>& randGenerators() {
  static auto& handles = *new Handles<RandGenerator>(0x5a4d'0000'0000);
  return handles;
}

int refuseRand(std::string_view call, const RandStatus& status, const Refusal& refusal) {
  refuse(call, status.name, refusal);
  return status.number;
}

template <class Use>
int withGenerator(std::string_view call, Word handle, Use use, Word output = 0) {
  std::optional<Refusal> why;
  RandGenerator* generator = randGenerators().find(handle, "generator", why);
  if (generator != nullptr) return use(call, *generator);
  why->output = output;
  return refuseRand(call, kNoGenerator, *why);
}

int makeGenerator(std::string_view call, Word* handle, int type, bool onHost) {
  if (type >= kFirstQuasiType && type <= kLastQuasiType) lacks("cuRAND's quasirandom generators");
  if (type == kDefaultType) type = kXorwowType;
  const RandGenerator generator{.type = type, .onHost = onHost};
  if (type != kXorwowType && type != kMrgType && type != kPhiloxType && !generator.isTwister()) {
    return refuseRand(call, kWrongGenerator, badValue("rng_type", type));
  }
  if (handle == nullptr) return refuseRand(call, kNoGenerator, badValue("generator", 0));
  *handle = randGenerators().make(generator);
  return 0;
}

int generate(std::string_view name, Word handle, Word output, Word count, Number type, Draw draw) {
  const auto use = [&](std::string_view call, RandGenerator& generator) {
    const bool philox = generator.type == kPhiloxType;
    const bool inPairs = !philox && (draw.distribution == Distribution::Normal ||
                                     draw.distribution == Distribution::LogNormal);
    if (inPairs && count % 2 != 0 && generator.type != kMtgpType) {
      return refuseRand(call, kNotMultiple,
                        {.reason = Reason::OddCount, .value = Signed(count), .output = output});
    }
    if (draw.distribution == Distribution::Poisson && !(draw.mean > 0 && draw.mean < 0x1p32)) {
      Refusal refusal =
          badValue("lambda", draw.mean > -0x1p62 && draw.mean < 0x1p62 ? draw.mean : 0);
      refusal.output = output;
      return refuseRand(call, kOutOfRange, refusal);
    }
    if (count == 0) return 0;
    if (generator.reseeds) generator.cursor = generator.offset;
    draw.generator = handle;
    draw.engine = generator.engine();
    draw.reseeds = generator.reseeds;
    draw.seed = generator.seed;
    draw.offset = generator.offset;
    draw.cursor = generator.cursor;
    Job job{.routine = Routine::RandomNumbers, .draw = draw};
    job.operands[kOut] = {.name = parameterName("outputPtr"),
                          .type = type,
                          .address = output,
                          .lies = generator.onHost ? Lies::OnHost : Lies::OnDevice,
                          .untyped = true,
                          .extent = {count, 1, 1}};
    const Word steps = inPairs ? (count + 1) / 2 : count;
    generator.reseeds = false;
    generator.offset += philox ? (generator.cursor % 4 + steps) / 4 : steps;
    generator.cursor += steps;
    return compute(call, job, generator.stream) == 0 ? 0 : kPreexistingFailure;
  };
  return withGenerator(name, handle, use, output);
}

Draw drawOf(Distribution distribution, double mean = 0, double deviation = 0) {
  return {.distribution = distribution, .mean = mean, .deviation = deviation};
}

// For what only a quasirandom generator can do.
int refuseAsPseudorandom(std::string_view name, Word handle) {
  return withGenerator(name, handle, [](std::string_view call, RandGenerator& generator) {
    return refuseRand(call, kWrongGenerator, badValue("rng_type", generator.type));
  });
}

}  // namespace

GRIDSTRIDE_EXPORT int curandCreateGenerator(Word* handle, int type) {
  return makeGenerator(__func__, handle, type, false);
}
GRIDSTRIDE_EXPORT int curandCreateGeneratorHost(Word* handle, int type) {
  return makeGenerator(__func__, handle, type, true);
}

// It frees device memory, which waits.
GRIDSTRIDE_EXPORT int curandDestroyGenerator(Word handle) {
  return withGenerator(__func__, handle, [&](std::string_view call, RandGenerator& generator) {
    if (!generator.onHost) send(call, protocol::DeviceSync{});
    send(call, ForgetGenerator{handle});
    randGenerators().destroy(handle);
    return 0;
  });
}

GRIDSTRIDE_EXPORT int curandSetStream(Word handle, Word stream) {
  return withGenerator(__func__, handle, [&](std::string_view /*call*/, RandGenerator& generator) {
    generator.stream = stream;
    return 0;
  });
}

GRIDSTRIDE_EXPORT int curandSetPseudoRandomGeneratorSeed(Word handle, Word seed) {
  return withGenerator(__func__, handle, [&](std::string_view /*call*/, RandGenerator& generator) {
    if (generator.isTwister()) generator.change(generator.offset, Word{0});
    return generator.change(generator.seed, seed);
  });
}

GRIDSTRIDE_EXPORT int curandSetGeneratorOffset(Word handle, Word offset) {
  return withGenerator(__func__, handle, [&](std::string_view call, RandGenerator& generator) {
    if (generator.isTwister()) return refuseRand(call, kWrongGenerator, badValue("offset", offset));
    generator.reseeds = true;
    return generator.change(generator.offset, offset);
  });
}

GRIDSTRIDE_EXPORT int curandSetGeneratorOrdering(Word handle, int order) {
  return withGenerator(__func__, handle, [&](std::string_view call, RandGenerator& generator) {
    const bool seeded = order == kSeededOrder;
    if (seeded && generator.type == kXorwowType) lacks("CURAND_ORDERING_PSEUDO_SEEDED");
    if (order < kBestOrder || order > kDynamicOrder || seeded ||
        (order == kDynamicOrder && generator.onHost)) {
      return refuseRand(call, kOutOfRange, badValue("order", order));
    }
    return generator.change(generator.ordering, order);
  });
}

GRIDSTRIDE_EXPORT int curandGenerateSeeds(Word handle) {
  return withGenerator(__func__, handle, [](std::string_view /*call*/, RandGenerator& generator) {
    generator.reseeds = true;
    return 0;
  });
}

GRIDSTRIDE_EXPORT int curandGenerate(Word handle, Word output, Word count) {
  return generate(__func__, handle, output, count, Number::Int32, drawOf(Distribution::Bits));
}
GRIDSTRIDE_EXPORT int curandGeneratePoisson(Word handle, Word output, Word count, double mean) {
  return generate(__func__, handle, output, count, Number::Int32,
                  drawOf(Distribution::Poisson, mean));
}

#define GRIDSTRIDE_DISTRIBUTIONS(suffix, Real, type)                                          \
  GRIDSTRIDE_EXPORT int curandGenerateUniform##suffix(Word handle, Word output, Word count) { \
    return generate(__func__, handle, output, count, type, drawOf(Distribution::Uniform));    \
  }                                                                                           \
  GRIDSTRIDE_EXPORT int curandGenerateNormal##suffix(Word handle, Word output, Word count,    \
                                                     Real mean, Real deviation) {             \
    return generate(__func__, handle, output, count, type,                                    \
                    drawOf(Distribution::Normal, mean, deviation));                           \
  }                                                                                           \
  GRIDSTRIDE_EXPORT int curandGenerateLogNormal##suffix(Word handle, Word output, Word count, \
                                                        Real mean, Real deviation) {          \
    return generate(__func__, handle, output, count, type,                                    \
                    drawOf(Distribution::LogNormal, mean, deviation));                        \
  }

GRIDSTRIDE_DISTRIBUTIONS(, float, Number::Float)
GRIDSTRIDE_DISTRIBUTIONS(Double, double, Number::Double)

GRIDSTRIDE_EXPORT int curandGenerateLongLong(Word handle, Word /*output*/, Word /*count*/) {
  return refuseAsPseudorandom(__func__, handle);
}
GRIDSTRIDE_EXPORT int curandSetQuasiRandomGeneratorDimensions(Word handle, unsigned /*count*/) {
  return refuseAsPseudorandom(__func__, handle);
}

GRIDSTRIDE_EXPORT int curandGetVersion(int* version) {
  *version = kRandVersion[0] * 1000 + kRandVersion[1] * 100 + kRandVersion[2];
  return 0;
}
GRIDSTRIDE_EXPORT int curandGetProperty(int part, int* value) {
  if (givePartOfVersion(kRandVersion, part, value)) return 0;
  return refuseRand(__func__, kOutOfRange, badValue("type", part));
}

}  // namespace gridstride::library
