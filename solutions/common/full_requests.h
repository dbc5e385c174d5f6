#pragma once

#include <gridstride/cases.h>

#include <string>

// What the lessons on coalescing share.
namespace gridstride::cases {

// A request from one lane touches the fewest sectors too, so coalescing alone is not enough.
inline void expectFullRequests(const Profile& run) {
  using Counter = std::uint64_t Counters::*;
  const auto expectFull = [&](const std::string& kind, Counter bytes, Counter requests) {
    if (hasFindings()) return;
    expectAtLeast({.name = "floats in each " + kind + " request",
                   .value = run.counters.*bytes / 4.0 / run.counters.*requests,
                   .allowed = 16,
                   .where = run.busiestLine(requests),
                   .detail = "A whole warp moves 32 at once.",
                   .advice = "How many threads of a warp run this line together?"});
  };
  expectFull("store", &Counters::globalStoreBytes, &Counters::globalStoreRequests);
  expectFull("load", &Counters::globalLoadBytes, &Counters::globalLoadRequests);
}

}  // namespace gridstride::cases
