#include "judge/exchange/exchange.h"

#include <nlohmann/json.hpp>

#include "judge/report/json.h"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& to, const std::optional<T>& value) {
    to = value ? json(*value) : json();
  }
  static void from_json(const json& from, std::optional<T>& value) {
    if (!from.is_null()) value = from.get<T>();
  }
};

namespace gridstride {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Index3, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ThreadId, block, thread)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RelatedLine, where, role, thread)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Facts, allocation, buffer, function, sites, words, spoiled,
                                   withinWarp, byCompiler, fatal, secondary)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, code, message, where, thread, details, advice, related,
                                   seenIn, facts)

}  // namespace gridstride

namespace gridstride::report {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseResult, name, backend, status, skipReason, isPrivate, codes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Output, caseName, text, truncated)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, name, value, allowed, atLeast, unit, basis)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Column, name, basis)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Table, title, columns, rows, notes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Point, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Series, name, basis, points)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Span, lane, label, start, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chart, kind, title, basis, xLabel, yLabel, logX, logY, series,
                                   spans, notes)

}  // namespace gridstride::report

namespace gridstride::toolchain {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceMap::Entry, compiled, shown)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceMap, directory, entries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelResources, registers, localBytes, spillBytes, sharedBytes,
                                   frames, spillLoadBytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Assembly, ptx, kernels, constantBytes)

}  // namespace gridstride::toolchain

namespace gridstride::exchange {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Program, ptx, cubin, object, sources, evidence, others)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, library, onPassing, backend, card, seed, lastCase,
                                   untilFailure, trace, mustConfine, fileName, source, debug,
                                   optimised, naive, reference, runtimeFiles, cudaLibrary,
                                   instructions, seconds, memoryBytes, outputBytes, assemblies,
                                   forbidden, profile)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseReport, result, findings, cautions, output, wallClock, trace,
                                   notes, figures, tables, charts, timedMs, untimed, launches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reports, cases, hasOnPassing, seeded, error, wantAssemblies)

namespace {

// CBOR, because its strings need not be UTF-8 and its numbers may be infinite.
std::string toCbor(const nlohmann::json& json) {
  std::string bytes;
  nlohmann::json::to_cbor(json, bytes);
  return bytes;
}

}  // namespace

std::string encode(const Job& job) { return toCbor(job); }
std::string encode(const Reports& reports) { return toCbor(reports); }

Job decodeJob(std::string_view bytes) { return nlohmann::json::from_cbor(bytes).get<Job>(); }
Reports decodeReports(std::string_view bytes) {
  return nlohmann::json::from_cbor(bytes).get<Reports>();
}

}  // namespace gridstride::exchange
