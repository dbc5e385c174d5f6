#include <algorithm>

#include "../common/host_traffic.h"

using namespace gridstride::cases;

namespace {

struct Vectors {
  explicit Vectors(int n)
      : n(n), a(randomFloats(n, 1, 99)), b(randomFloats(n, 1, 99)), expected(sum(a, b)) {}

  template <class Result = void>
  Returned<Result> run(const char* function, const CallOptions& options,
                       const Buffer<float>& c) const {
    requireFunction<float*, int>("allocateHost");
    requireFunction<void, float*>("freeHost");
    requireFunction<void, const float*, const float*, float*, int>("addPipelined");
    return call<Result>(options, function, input("a", a), input("b", b), c, named("n", n));
  }

  template <class Result = void>
  Returned<Result> expectSums(const char* function = "addOnce",
                              const CallOptions& options = {}) const {
    advise(
        "Follow the last chunk. Where does it start in each of the six arrays, and how long is "
        "it?");
    const auto c = output<float>("c", n);
    auto returned = run<Result>(function, options, c);
    EXPECT_THAT(c, ElementsEqual(expected));
    return returned;
  }

  int n;
  std::vector<float> a, b, expected;
};

// A kernel's first launch also loads it, and the first cudaMallocAsync fills a pool. Neither says
// anything about the pipeline.
TimeModel warmedUp() {
  TimeModel model = TimeModel::of(gridstride::runtime::h100());
  model.deviceMs = [cold = model.deviceMs](const Call& call) {
    return call.launch ? gridstride::runtime::kernelMs(*call.launch) : cold(call);
  };
  model.hostMs = [cold = model.hostMs](const Call& call) {
    const bool pooled = call.name == "cudaMallocAsync" || call.name == "cudaFreeAsync";
    return cold(pooled ? Call{} : call);
  };
  return model;
}

// Modelled times of the device's work.
struct Schedule {
  explicit Schedule(const HostRun& run) {
    for (const Call& call : run.log()) {
      if (!call.device) continue;
      if (call.kind == CallKind::Copy) copies.push_back(*call.device);
      if (call.kind == CallKind::Launch) kernels.push_back(*call.device);
    }
  }

  // The share of the kernels that run, at least in part, while a copy does.
  double kernelsBesideCopies() const {
    const auto count = std::ranges::count_if(kernels, [&](const auto& kernel) {
      return std::ranges::any_of(copies, [&](const auto& copy) {
        return copy.start < kernel.end && kernel.start < copy.end;
      });
    });
    return static_cast<double>(count) /
           static_cast<double>(std::max<std::size_t>(kernels.size(), 1));
  }

  // From the first start to the last end, against one thing after another.
  double shareOfSerialTime() const {
    double first = 1e300, last = 0, serial = 0;
    for (const auto* work : {&copies, &kernels}) {
      for (const auto& interval : *work) {
        first = std::min(first, interval.start);
        last = std::max(last, interval.end);
        serial += interval.length();
      }
    }
    return (last - first) / serial;
  }

  std::vector<gridstride::runtime::Interval> copies, kernels;
};

}  // namespace

TEST(AddPipelined, OddSize) {
  const Vectors vectors(10'007);
  vectors.expectSums();
  const auto c = output<float>("c", vectors.n);
  expectResultsFromKernels(
      vectors.expected,
      [&](const CallOptions& options) { return vectors.run("addOnce", options, c); }, c);
}
TEST(AddPipelined, WholeChunks) { Vectors(8192).expectSums(); }
TEST(AddPipelined, FewerElementsThanChunks) { Vectors(3).expectSums(); }
TEST(AddPipelined, OneElement) { Vectors(1).expectSums(); }
TEST(AddPipelined, Large) { Vectors(600'011).expectSums("addOnce", {.optimised = true}); }

TEST(Speed, CopiesOverlapKernels) {
  simulatorOnly("the timeline");
  const Vectors vectors(1 << 21);
  const HostRun run = vectors.expectSums("addOnce", {.optimised = true, .timeModel = warmedUp()});
  if (hasFindings()) return;
  show(timeline("Your run for n = 2,097,152", run));
  const auto [pageable, copy] = copiedBytes(run, [](const Call& call) { return call.pageable; });
  expectAtMost({.name = "bytes copied to or from pageable memory",
                .value = pageable,
                .allowed = 0,
                .where = copy,
                .detail = "Such a copy is slower, and can make the host wait.",
                .advice = "What kind of memory does allocateHost return?"});
  if (hasFindings()) return;
  const Schedule schedule(run);
  const auto [copied, lastCopy] = copiedBytes(run, [](const Call&) { return true; });
  expectAtLeast({.name = "KiB in each copy",
                 .value = copied / 1024 / std::max<double>(schedule.copies.size(), 1),
                 .allowed = 64,
                 .where = lastCopy,
                 .detail = "Each copy has a fixed cost, however few bytes it moves.",
                 .advice = "Would a few large chunks overlap just as well?"});
  const std::string advice =
      "Work in one stream runs in order. Do different chunks have different streams, and does the "
      "host queue them all before it waits? Are cudaMalloc and cudaFree outside the loop?";
  expectAtLeast({.name = "% of the kernels that run beside a copy (modelled)",
                 .value = 100 * schedule.kernelsBesideCopies(),
                 .allowed = 50,
                 .where = allLaunches(run).where,
                 .detail = "In a pipeline, all but the last can.",
                 .advice = advice});
  if (hasFindings()) return;
  expectAtMost({.name = "% of the time that the same work takes in one stream (modelled)",
                .value = 100 * schedule.shareOfSerialTime(),
                .allowed = 90,
                .where = lastCopy,
                .detail = "With 4 chunks it can be about 75%.",
                .advice = advice});
}

TEST(OnPassing, Race) {
  gpuOnly("timing at full size");
  const Vectors vectors(1 << 25);
  const auto timeOf = [&](const char* function) {
    return vectors.expectSums<double>(function, {.optimised = true}).value;
  };
  const RaceTimes times =
      race({.title = "Adding 34 million floats, copies and allocations included",
            .run = [&] { finishedIn(timeOf("timePipelined")); }});
  const double cpuMs = timeOf("timeCpuLoop");
  note("Lesson 4's race again, measured: one CPU core takes " + formatNumber(cpuMs) +
       " ms, which is " + formatNumber(cpuMs / times.yours.value_or(cpuMs)) + " times your time.");
}
