#include <dlfcn.h>

#include <cmath>

#include "adders.h"

namespace {

Adder adder = Adder::Right;
int smallestBroken = 0;  // add is right for a smaller n
Observed* observed = nullptr;

float elementOf(const float* a, const float* b, const float* c, int n, int i) {
  const float sum = a[i] + b[i];
  const float far = 1000 + 2 * std::fabs(sum);  // beyond any honest tolerance
  switch (n < smallestBroken ? Adder::Right : adder) {
    case Adder::Right: return sum;
    case Adder::SlightlyOff: return sum + 0.1F + 0.002F * std::fabs(sum);
    case Adder::FirstTooLow: return i == 0 ? -far : sum;
    case Adder::LastTooHigh: return i == n - 1 ? far : sum;
    case Adder::OneNaN: return i == n / 3 * 2 + (n > 1 ? 1 : 0) ? NAN : sum;
    case Adder::DropsTail: return i < n / kBlock * kBlock ? sum : c[i];
    case Adder::ReadsFirstB: return a[i] + b[0];
    case Adder::ReadsNextA: return a[(i + 1) % n] + b[i];
    case Adder::IgnoresBlock: return a[i % kBlock] + b[i % kBlock];
  }
  return sum;
}

void add(const float* a, const float* b, float* c, int n) {
  Observed& seen = *observed;
  ++seen.calls;
  if (n > seen.largestN) seen.largestN = n;
  if (n % kBlock != 0 && n > seen.largestWithTail) seen.largestWithTail = n;
  for (int i = 0; i < n; ++i) {
    const float want = a[i] + b[i];
    seen.aVaried = seen.aVaried || a[i] != a[0];
    seen.bVaried = seen.bVaried || b[i] != b[0];
    seen.sumWasNotFinite = seen.sumWasNotFinite || !std::isfinite(want);
    c[i] = elementOf(a, b, c, n, i);
    if (seen.n == 0 && c[i] != want && !std::isnan(want)) {
      seen.n = n;
      seen.index = i;
      seen.got = c[i];
      seen.want = want;
    }
  }
}

}  // namespace

// Feedback may name this function, so it is named from the student's side.
bool yourCheck(const char* symbol, int which, int fromN, Observed* seen) {
  smallestBroken = fromN;
  adder = static_cast<Adder>(which);
  observed = seen;
  return reinterpret_cast<bool (*)(decltype(&add))>(dlsym(RTLD_DEFAULT, symbol))(add);
}
