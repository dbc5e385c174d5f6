#pragma once

#include <algorithm>
#include <cmath>

namespace gridstride::device {

// How long several take that each need `alone` by themselves, of which `own` is on a unit where
// together they need `total`. It tends to the greater of `alone` and `total`, and is a quarter more
// where they are equal, as in the waves of the microbenchmark `launches`.
inline double together(double alone, double own, double total) {
  const auto cube = [](double x) { return x * x * x; };
  return std::cbrt(cube(alone) - cube(std::min(own, alone)) + cube(total));
}

}  // namespace gridstride::device
