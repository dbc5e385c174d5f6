#pragma once

#include <functional>
#include <optional>
#include <string>

namespace gridstride::cases {

struct HostRun;
struct Profile;

// Adds to the time that is set against the lesson's `reference_ms`, once the results have been
// checked. A call of host code needs CallOptions::optimised, and all its buffers onDevice(): it
// counts with its launches, copies and fills, and earns nothing if kernels did not do the work.
void countTowardsSpeed(const Profile& launch);
void countTowardsSpeed(const HostRun& run);

// Timing at full size on a real GPU, for the suite OnPassing.
struct Race {
  std::string title;  // "Transposing 8,192 x 8,192 floats"
  double bytes = 0;   // that the task must read and write; gives GB/s beside the card's own copy
  double flops = 0;   // gives GFLOP/s
  // Launches the kernels and checks their output. It is called once for each contender, so make
  // the inputs and expected values outside it, and the buffers inside.
  std::function<void()> run;
  // For the naive version, wrong/naive.cu beside the solution, if `run` does not suit it.
  std::function<void()> runNaive;
};

// Milliseconds. A handout has neither the naive version nor the reference.
struct RaceTimes {
  std::optional<double> yours, naive, reference;
  double copyGBps = 0;
};

// Times the student's kernels, the naive version and the reference, and shows a table. A time is
// the median of repeats of all the launches of `run`, warmed up and with L2 cold. It skips the case
// on the simulator; call gpuOnly() first to save making large inputs there.
RaceTimes race(const Race& race);

// In a `run` that calls host code, gives the contender's time, which the lesson's harness took.
void finishedIn(double ms);

}  // namespace gridstride::cases
