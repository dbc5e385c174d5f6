// The ladders of tests/timing hold the whole model to a card. These hold each of its mechanisms to
// a microbenchmark or to a look-alike, on PTX that needs no compiler.
#include "device/timing/time_model.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "device/device.h"
#include "device/kernel_runner_test.h"
#include "device/ptx/parser.h"

namespace gridstride::device {
namespace {

// %rd1 and %rd2 point into two arrays, `stride` bytes apart from lane to lane, and %rd3 at the
// first.
Workload workloadOfPtx(const std::string& body, LaunchShape shape, unsigned stride = 4,
                       Assembled assembled = {}) {
  const std::string text = fmt::format(R"(.version 8.0
.target sm_90
.address_size 64
.entry k(.param .u64 p) {{
  .reg .b32 %r<20>; .reg .f32 %f<20>; .reg .b64 %rd<9>; .reg .pred %p<2>;
  .shared .align 16 .b8 tile[8192];
  ld.param.u64 %rd3, [p];
  mov.u32 %r1, %tid.x; mov.u32 %r2, %ctaid.x; mov.u32 %r3, %ntid.x;
  mad.lo.u32 %r4, %r2, %r3, %r1;
  mul.wide.u32 %rd4, %r4, {}; add.s64 %rd1, %rd3, %rd4; add.s64 %rd2, %rd1, 2097152;
  mov.f32 %f1, 0f3F800000; mov.b64 %rd6, 0;
  {}
  ret;
}})",
                                       stride, body);
  Device device;
  const Program& program = device.load(std::make_shared<ptx::Module>(ptx::parse(text)),
                                       [](const std::string& path) { return path; });
  Allocation* memory = device.memory().allocate(MemoryKind::Device, 4 << 20, {});
  memory->fill(0, memory->size(), std::byte{0});
  const LaunchResult result =
      device.run(Device::kernels(program).at(0), {.shape = shape,
                                                  .arguments = {argumentOf(memory->base())},
                                                  .count = true,
                                                  .assembled = assembled});
  EXPECT_TRUE(result.findings.empty());
  return result.workload;
}

Estimate estimateOfPtx(const std::string& body, LaunchShape shape, double scale = 1) {
  return estimateOf(shape, workloadOfPtx(body, shape), kTarget, scale);
}

std::string timesOver(int count, const std::string& text) {
  std::string all;
  for (int k = 0; k < count; ++k) all += fmt::format(fmt::runtime(text), k, 4096 * k);
  return all;
}

std::string loopOf(const std::string& count, const std::string& body) {
  return fmt::format(
      "mov.u32 %r9, 0; AGAIN: {} add.u32 %r9, %r9, 1; setp.lt.u32 %p1, %r9, {}; @%p1 bra AGAIN;",
      body, count);
}

TEST(TimeModel, EmptyBlocksStartAtTheCardsRate) {
  const LaunchShape shape{{4096}, {64}};
  EXPECT_NEAR(estimateOfPtx("", {{1}, {32}}).ms, 0.0027, 0.0003);
  EXPECT_NEAR(estimateOfPtx("", shape).ms, 0.00515, 0.0003);
  EXPECT_NEAR(estimateOfPtx("", shape, 256).ms, 0.633, 0.01);
  EXPECT_EQ(estimateOfPtx("", shape, 256).bound, Bound::BlockStarts);
}

TEST(TimeModel, OneBlockPastAWaveTakesAWholeTurn) {
  const Workload one =
      workloadOfPtx(loopOf("512", timesOver(16, "fma.rn.f32 %f1, %f1, %f1, %f1;")), {{1}, {1024}});
  const auto msOf = [&](double blocks) {
    return estimateOf({{1}, {1024}}, one, kTarget, blocks).ms;
  };
  EXPECT_NEAR(msOf(132), 0.0426, 0.004);
  EXPECT_NEAR(msOf(133), 0.0820, 0.008);
  EXPECT_NEAR(msOf(1056), 0.319, 0.03);
}

TEST(TimeModel, LoadsOverlapUnlessAStoreMayComeBetween) {
  const LaunchShape warp{{1}, {32}};
  const std::string store = "st.global.f32 [%rd2+{1}], %f{0};";
  const auto cyclesOf = [&](const std::string& body) {
    return workloadOfPtx(body, warp).coldCycles;
  };
  const double serial = cyclesOf(timesOver(4, "ld.global.f32 %f{0}, [%rd1+{1}];" + store));
  const double restricted = cyclesOf(timesOver(4, "ld.global.nc.f32 %f{0}, [%rd1+{1}];" + store));
  EXPECT_NEAR(serial, 4 * 730, 300);
  EXPECT_NEAR(restricted, 950, 100);
}

TEST(TimeModel, ASectorThatIsReadAgainComesFromL1) {
  const std::string load = "ld.global.f32 %f2, [%rd1];";
  EXPECT_EQ(workloadOfPtx(load + load, {{1}, {32}}).demand.readSectors, 4);
  EXPECT_EQ(workloadOfPtx(load + "ld.global.f32 %f2, [%rd2];", {{1}, {32}}).demand.readSectors, 8);
}

TEST(TimeModel, AStridedStoreWritesPartsOfSectors) {
  const std::string store = "st.global.f32 [%rd1], %f1;";
  EXPECT_EQ(workloadOfPtx(store, {{1}, {32}}, 4).demand.partSectors, 0);
  EXPECT_EQ(workloadOfPtx(store, {{1}, {32}}, 32).demand.partSectors, 32);
}

TEST(TimeModel, AtomicsOnOneAddressQueueUnlessTheWarpCombinesThem) {
  const LaunchShape shape{{128}, {256}};
  const Estimate reals = estimateOfPtx("red.global.add.f32 [%rd3], %f1;", shape, 32);
  EXPECT_NEAR(reals.ms, 1.845, 0.02);
  EXPECT_EQ(reals.bound, Bound::Atomics);
  EXPECT_NEAR(estimateOfPtx("red.global.add.u32 [%rd3], %r1;", shape, 32).ms, 0.027, 0.001);
  EXPECT_LT(estimateOfPtx("red.global.add.f32 [%rd1], %f1;", shape).ms, 0.004);
}

TEST(TimeModel, AlignedWordsOfSharedMemoryAreLoadedTogether) {
  const auto wavefrontsOf = [](int stride) {
    const std::string body = fmt::format(
        "mov.u32 %r5, tile; mad.lo.u32 %r6, %r2, {}, %r5; mad.lo.u32 %r7, %r1, 4, %r5;"
        "st.shared.f32 [%r7], %f1; bar.sync 0; ld.shared.f32 %f2, [%r6]; ld.shared.f32 %f3, "
        "[%r6+4];"
        "ld.shared.f32 %f4, [%r6+8]; ld.shared.f32 %f5, [%r6+12];",
        stride);
    return workloadOfPtx(body, {{1}, {32}}).demand.sharedWavefronts;
  };
  EXPECT_EQ(wavefrontsOf(16), 1 + 2);
  EXPECT_EQ(wavefrontsOf(20), 1 + 4);
}

TEST(TimeModel, NamesTheUnitThatIsBusiest) {
  const auto boundOf = [](const std::string& instruction) {
    return estimateOfPtx(loopOf("8", timesOver(16, instruction)), {{1}, {1024}}, 2640).bound;
  };
  EXPECT_EQ(boundOf("add.f32 %f{0}, %f1, %f1;"), Bound::Issue);
  EXPECT_EQ(boundOf("ex2.approx.ftz.f32 %f{0}, %f1;"), Bound::Special);
  EXPECT_EQ(boundOf("add.f64 %rd5, %rd6, %rd6;"), Bound::Double);
  EXPECT_EQ(boundOf("xor.b32 %r8, %r1, %r2;"), Bound::Integer);
}

TEST(TimeModel, OneLongBlockHoldsUpTheLaunchWhereverItIs) {
  const std::string body = "setp.eq.u32 %p0, %r2, 77; selp.u32 %r8, 4000, 1, %p0;" +
                           loopOf("%r8", timesOver(16, "fma.rn.f32 %f1, %f1, %f1, %f1;"));
  const Estimate uneven = estimateOfPtx(body, {{500}, {32}});
  EXPECT_EQ(uneven.bound, Bound::Imbalance);
  EXPECT_NEAR(uneven.ms, 4000 * 73 / 1.98e6, 0.06);
}

TEST(TimeModel, ALoopWaitsForItsTestWhereverThatStands) {
  const auto cyclesOf = [](const std::string& body) {
    return workloadOfPtx(body, {{1}, {32}}).coldCycles / 100;
  };
  EXPECT_NEAR(cyclesOf(loopOf("100", "")), 29, 3);
  EXPECT_GT(cyclesOf("mov.u32 %r9, 0; TOP: add.u32 %r9, %r9, 1; setp.ge.u32 %p1, %r9, 100;"
                     "@%p1 bra DONE; bra TOP; DONE:"),
            26);
}

TEST(TimeModel, OnlyABranchRoundLittleIsPredicated) {
  const auto cyclesOf = [](int skipped) {
    const std::string tests =
        timesOver(10, "setp.lt.u32 %p1, %r1, 99; @%p1 bra ON{0}; bra OUT{0}; ON{0}:" +
                          timesOver(skipped, "add.u32 %r8, %r1, 1;") + "OUT{0}:");
    return workloadOfPtx(tests, {{1}, {32}}).coldCycles;
  };
  EXPECT_LT(cyclesOf(4), 120);
  EXPECT_GT(cyclesOf(8), 250);
}

TEST(TimeModel, SpillsAreWrittenThroughToL2) {
  EXPECT_EQ(workloadOfPtx("", {{1}, {32}}).demand.writtenSectors, 0);
  EXPECT_EQ(workloadOfPtx("", {{1}, {32}}, 4, {32, 8, 8}).demand.writtenSectors, 8);
}

TEST(TimeModel, OccupancyNamesWhatLimitsIt) {
  const auto expect = [](std::uint32_t threads, std::uint32_t registers, std::uint64_t shared,
                         double part, Occupancy::Limit limit) {
    const Occupancy occupancy = occupancyOf({{1}, {threads}, shared}, {.assembled = {registers}});
    EXPECT_EQ(occupancy.theoretical, part);
    EXPECT_EQ(occupancy.limit, limit);
  };
  expect(256, 32, 0, 1, Occupancy::Limit::Warps);
  expect(256, 70, 0, 0.375, Occupancy::Limit::Registers);
  expect(128, 12, 49152, 0.25, Occupancy::Limit::SharedMemory);
  expect(16, 14, 0, 0.5, Occupancy::Limit::Blocks);
}

TEST(TimeModel, CopiesAreNearAnH200s) {
  EXPECT_NEAR(copyMs(16 << 20, CopyPath::Pinned), 0.315, 0.03);
  EXPECT_NEAR(3 * copyMs(4 << 20, CopyPath::Pageable), 1.3, 0.2);
}

}  // namespace
}  // namespace gridstride::device
