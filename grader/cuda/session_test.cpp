#include <cstring>
#include <map>

#include "base/error.h"
#include "cuda/built_program_test.h"

namespace gridstride::cuda {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Bytes = std::vector<std::byte>;

template <class T>
Bytes bytesOf(const T& value) {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return {bytes.begin(), bytes.end()};
}

template <class T>
T valueOf(const Bytes& bytes) {
  T value{};
  EXPECT_EQ(bytes.size(), sizeof value);
  std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
  return value;
}

template <class... Arguments>
Ending call(Session& session, const std::string& name, const Arguments&... arguments) {
  return session.call(session.functions(name).at(0), std::vector<Bytes>{bytesOf(arguments)...});
}

using Floats = std::array<float, 3>;

Status scaleOnGpu(Session& session, Floats* result = nullptr) {
  const HostBuffer in = session.hostBuffer("in", bytesOf(Floats{1, 2, 3}));
  const HostBuffer out = session.hostBuffer("out", bytesOf(Floats{}));
  const Ending ending = call(session, "scaleOnGpu", in.address, out.address, 3);
  if (result != nullptr) *result = valueOf<Floats>(session.read(out));
  session.finish();
  return valueOf<Status>(ending.value);
}

void listsFunctions(const SessionOptions& options) {
  Session session(options);
  const HostFunction found = session.functions("scaleOnGpu").at(0);
  EXPECT_EQ(found.result, "cudaError");
  EXPECT_EQ(found.parameters, "float const*, float*, int");
  EXPECT_THAT(found.parameterNames, ElementsAre("in", "out", "n"));
  EXPECT_EQ(found.where, (SourceLine{"functions.cu", 17}));
  EXPECT_EQ(session.functions("widen").at(0).parameters, "unsigned long, int const*");
  EXPECT_THAT(session.functions("scale"), IsEmpty());
  EXPECT_EQ(session.functions().size(), 18);
}

void logsWhatHappened(const SessionOptions& options) {
  Session session(options);
  Floats result;
  EXPECT_EQ(scaleOnGpu(session, &result), Status::Success);
  EXPECT_THAT(result, ElementsAre(2, 4, 6));
  EXPECT_THAT(session.findings(), IsEmpty());
  std::vector<std::string> calls;
  for (const Call& each : session.log())
    calls.push_back(each.name + std::to_string(each.where.line));
  ASSERT_THAT(calls, ElementsAre("cudaMalloc19", "cudaMemcpy21", "launch23", "cudaGetLastError24",
                                 "cudaMemcpy26", "cudaFree27"));
  const Call &launch = session.log()[2], &download = session.log()[4];
  EXPECT_EQ(launch.launch->kernel, "scale");
  EXPECT_EQ(launch.launch->result.counters.globalStoreBytes, 12);
  EXPECT_LT(launch.host.end, launch.device->end);
  EXPECT_EQ(download.direction, Direction::DeviceToHost);
  EXPECT_EQ(download.to.buffer, "out");
  EXPECT_EQ(download.device->start, launch.device->end);
  EXPECT_EQ(download.host.end, download.device->end);
}

void passesAnyPlainType(const SessionOptions& options) {
  struct Mixed {
    float weights[2];
    char tag;
  };
  using Large = std::array<double, 5>;
  Session session(options);
  const auto mixed =
      valueOf<Mixed>(call(session, "mix", Mixed{{1, 2}, 10}, std::array<float, 4>{0, 0, 0, 5},
                          Large{0, 0, 0, 0, 8}, std::int8_t{-3}, 0.5)
                         .value);
  EXPECT_THAT(mixed.weights, ElementsAre(7, 8.5));
  EXPECT_EQ(mixed.tag, 7);
  EXPECT_THAT(valueOf<Large>(call(session, "widen", std::uint64_t{9}, nullptr).value),
              ElementsAre(1, 2, 3, 4, 9));
  const DeviceBuffer buffer = session.deviceBuffer("d", 12, bytesOf(Floats{1, 2, 3}));
  call(session, "scaleInPlace", buffer.address, 3);
  EXPECT_THAT(valueOf<Floats>(session.read(buffer)), ElementsAre(2, 4, 6));
  EXPECT_EQ(call(session, "widen", 9, nullptr).kind, Ending::Kind::Crashed);
  EXPECT_EQ(session.findings().at(0).code, Code::MissingFunction);
}

void injectsFailures(SessionOptions options) {
  using Target = Injection::Target;
  for (const Injection injection : {Injection{Target::Allocation, 0, Status::MemoryAllocation},
                                    {Target::Copy, 1, Status::InvalidValue},
                                    {Target::Launch, 0, Status::LaunchOutOfResources},
                                    {Target::Kernel, 0, Status::IllegalAddress}}) {
    options.inject = injection;
    Session session(options);
    EXPECT_EQ(scaleOnGpu(session), injection.status);
    EXPECT_THAT(session.findings(), IsEmpty());
  }
}

void keepsVirtualTime(const SessionOptions& options, toolchain::Mode mode) {
  using Times = std::array<float, 2>;
  std::vector<Times> runs;
  for (int run = 0; run < 2; ++run) {
    Session session(options);
    const HostBuffer ms = session.hostBuffer("ms", bytesOf(Times{}));
    call(session, "timed", session.deviceBuffer("d", 4096, Bytes(4096)).address, 1024, ms.address);
    runs.push_back(valueOf<Times>(session.read(ms)));
    const Call& elapsed = session.log().back();
    EXPECT_EQ(elapsed.stopRecord - elapsed.startRecord, 2);
    const Call& launch = session.log()[elapsed.startRecord + 1];
    const std::uint64_t steps = launch.hostSteps - session.log()[elapsed.startRecord].hostSteps;
    EXPECT_EQ(steps > 0, mode == toolchain::Mode::Debug);  // the other announces nothing
    // On an idle card, events also see the host's part: 5.6 microseconds, against 2.6 when queued.
    EXPECT_NEAR(elapsed.elapsedMs,
                0.003 + kernelMs(*launch.launch) + steps * TimeModel::of(kTarget).hostStepMs, 1e-6);
  }
  EXPECT_EQ(runs[0], runs[1]);
  EXPECT_NEAR(runs[0][1], 60'000, 0.1);
}

// What a store wrote is looked at later, when its memory may be gone, or may never have been there.
void survivesLookingAtStores(SessionOptions options) {
  options.timeModel = TimeModel::of(kTarget);
  options.timeModel->slowValue = {.value = 1, .stored = true, .steps = 1000};
  Session session(options);
  EXPECT_EQ(call(session, "storeAndFree", 1 << 24).kind, Ending::Kind::Returned);
  EXPECT_THAT(session.findings(), IsEmpty());
  call(session, "overrun", session.deviceBuffer("d", 12).address, 0);
  ASSERT_EQ(session.findings().size(), 1);
  EXPECT_EQ(session.findings()[0].code, Code::DevicePointerOnHost);
}

void tellsEndingsApart(const SessionOptions& options) {
  Session exiting(options);
  const Ending exited = call(exiting, "giveUp");
  EXPECT_EQ(exited.kind, Ending::Kind::Exited);
  EXPECT_EQ(exited.status, 4);
  EXPECT_EQ(exited.where.line, 66);
  EXPECT_THAT(exiting.findings(), IsEmpty());

  Session crashing(options);
  const HostBuffer out = crashing.hostBuffer("out", bytesOf(Floats{}), {"float", 4});
  EXPECT_EQ(call(crashing, "overrun", out.address, 3).kind, Ending::Kind::Crashed);
  EXPECT_EQ(textOf(crashing.findings().at(0)),
            "crash: out[3] is written by host code, but out has 3 floats");
  EXPECT_THAT(crashing.read(out), IsEmpty());

  Session whole(options);
  const Ending returned = whole.runMain(std::vector<std::string>{"program"});
  EXPECT_EQ(returned.kind, Ending::Kind::Returned);
  EXPECT_EQ(returned.status, 5);
  EXPECT_EQ(whole.standardOutput(), "from the host\nfrom the device\nafterwards\n");
}

void leavesNoLuckyZeros(const SessionOptions& options) {
  Session session(options);
  call(session, "freeUnset");
  EXPECT_EQ(session.log().at(0).to.address, 0xfefe'fefe'fefe'fefe);
  EXPECT_EQ(session.findings().at(0).code, Code::BadFree);
}

void namesWhatItLacks(const SessionOptions& options) {
  Session session(options);
  EXPECT_THAT([&] { call(session, "shareEvent"); },
              testing::ThrowsMessage<Error>(
                  HasSubstr("functions.cu:70: the simulator does not have cudaIpcGetEventHandle")));
}

void logsGraphs(const SessionOptions& options) {
  Session session(options);
  const auto ms = valueOf<std::array<float, 2>>(call(session, "timeStreamAndGraph").value);
  EXPECT_THAT(session.findings(), IsEmpty());
  // The card took 288 and 52.9 microseconds: testdata/graph-times.txt.
  EXPECT_NEAR(ms[0], 0.288, 0.06);
  EXPECT_NEAR(ms[1], 0.0529, 0.005);
  std::map<std::uint32_t, int> ran;
  int captured = 0;
  for (const Call& each : session.log()) {
    if (each.kind == CallKind::Launch && each.launch->ran) ++ran[each.graphLaunch];
    if (each.captured && each.kind == CallKind::Other) ++captured;
  }
  EXPECT_THAT(ran, ElementsAre(testing::Pair(0, 101), testing::Pair(1, 100)));
  EXPECT_EQ(captured, 100);
}

void seedsAlikeEachTime(const SessionOptions& options) {
  Session first(options), second(options);
  for (int source = 0; source < 5; ++source) {
    const auto seed = valueOf<std::uint64_t>(call(first, "seed", source).value);
    EXPECT_NE(seed, 0) << source;
    EXPECT_EQ(seed, valueOf<std::uint64_t>(call(second, "seed", source).value)) << source;
  }
}

void namesItsLimits(SessionOptions options) {
  options.budget = SessionOptions::kNoBudget;
  options.limits.memoryBytes = 150 * sandbox::kMiB;
  Session streams(options);
  EXPECT_EQ(call(streams, "makeStreams", 16384).kind, Ending::Kind::Returned);
  EXPECT_THAT([&] { call(streams, "makeStreams", 1); },
              testing::ThrowsMessage<Error>(HasSubstr("keeps at most 16384 streams")));

  Session hoarding(options);
  EXPECT_EQ(call(hoarding, "hoard").kind, Ending::Kind::Crashed);
  EXPECT_EQ(hoarding.findings().at(0).where.line, 113);

  Session large(options);
  EXPECT_THAT([&] { call(large, "fillOneArray"); },
              testing::ThrowsMessage<Error>(HasSubstr("needs more than 150 MiB")));
}

void survivesAHostileWorker(const SessionOptions& options) {
  Session scribbled(options);
  EXPECT_EQ(call(scribbled, "scribble").kind, Ending::Kind::Crashed);
  EXPECT_THAT(textOf(scribbled.findings().at(0)), HasSubstr("crash: the host code damaged"));

  Session shrunk(options);
  EXPECT_EQ(valueOf<int>(call(shrunk, "shrinkSharedMemory").value), -1);
}

// Each test is a process of its own, and the build is nearly all of its time, so these share one.
class SessionTest : public testing::TestWithParam<toolchain::Mode> {};

TEST_P(SessionTest, CallsHostFunctions) {
  const BuiltProgram program("functions.cu", GetParam());
  listsFunctions(program.options);
  logsWhatHappened(program.options);
  passesAnyPlainType(program.options);
  injectsFailures(program.options);
  keepsVirtualTime(program.options, GetParam());
  survivesLookingAtStores(program.options);
  tellsEndingsApart(program.options);
  leavesNoLuckyZeros(program.options);
  namesWhatItLacks(program.options);
  logsGraphs(program.options);
  seedsAlikeEachTime(program.options);
  namesItsLimits(program.options);
  survivesAHostileWorker(program.options);
}

INSTANTIATE_TEST_SUITE_P(Runtime, SessionTest,
                         testing::Values(toolchain::Mode::Debug, toolchain::Mode::Optimised),
                         [](const auto& info) { return info.index == 0 ? "Debug" : "Optimised"; });

}  // namespace
}  // namespace gridstride::cuda
