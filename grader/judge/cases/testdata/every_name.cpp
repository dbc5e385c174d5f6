// A use of each name in docs/case-api.md. It is compiled and linked, and never run.
#include <driver_types.h>
#include <gridstride/cases.h>
#include <gridstride/program.h>

#include <algorithm>

using namespace gridstride::cases;

struct Params {
  int n;
  bool operator==(const Params&) const = default;
};
struct Bodies {
  int n;
  float* x;
};

TEST(Api, Kernels) {
  const int n = static_cast<int>(randomInteger(1, 9));
  const std::vector<float> values = randomFloats(n), more = randomFloats(n, -1, 1);
  const std::vector<double> doubles = randomDoubles(n);
  const auto whole = randomIntegers<short>(n, 0, 9);
  const auto made = tabulate(n, [](std::size_t i) { return Params{static_cast<int>(i)}; });
  auto c = output<float>("c", n).withColumns(n);
  auto x = inOut("x", values);
  launch("k", Grid{blocksFor(n, 16), 2}, Block{16, 16}, SharedBytes{64}, input("a", whole), c, x,
         readOnly(c), 1001, 2.0F, randomReal(0, 1), Params{1}, named("n", n),
         withBuffers(Bodies{.n = n}, {{&Bodies::x, x}}));

  std::vector<Sum> sums(n);
  sums[0] += double{c[0]} * c.values()[0];
  EXPECT_THAT(c, ElementsEqual(sum(values, more)));
  EXPECT_THAT(c, ElementsNear(doubles, Ulps{4}));
  EXPECT_THAT(c, ElementsNear(values, Within{.absolute = 1, .relative = 2}));
  EXPECT_THAT(c, ElementsNear(sums));
  EXPECT_THAT(inOut("p", made), ElementsMatch(made, [](Params a, Params b) { return a == b; }));
  EXPECT_THAT(c, EachWrittenOnce());
  EXPECT_THAT(c, NoThreadWritesMoreThan(1));
  EXPECT_THAT(c, NoThreadReadsMoreThan(1));
  EXPECT_EQ(c.writes(0).count + c.writes(0).thread.block.x, c.writes(0).where.line);
}

class Sizes : public testing::TestWithParam<int> {};

TEST_P(Sizes, Efficiency) {
  const Profile run = profile("k", Grid{8}, Block{256}, GetParam());
  const Counters& counted = run.lines.at(0).counters;
  const Bar bar{.name = "atomics",
                .value = static_cast<double>(run.counters.globalAtomics + counted.barriers),
                .allowed = run.modelledMs + run.sharedBytes + run.grid.count(),
                .where = run.busiestLine(&Counters::globalAtomics),
                .detail = std::string("Why."),
                .advice = "How?"};
  expectAtMost(bar);
  expectAtLeast(bar);
  expectCoalesced(run, 1.25);
  expectFewBankConflicts(run, 0);
  cautionAboutStrides(run);
  EXPECT_GT(modelledKernelMs(*run.launch, 2), modelledPeaks().gflops);
  EXPECT_GT(modelledPeaks().gigabytesPerSecond, 0);
  countTowardsSpeed(run);
  countTowardsSpeed(call({.optimised = true, .quick = true}, "f"));
}

TEST(Api, HostCode) {
  CallOptions options{.optimised = true, .judgeMyself = true, .recordWriters = false};
  options.inject = Injection{Injection::Target::Copy, 1, static_cast<Status>(cudaErrorUnknown)};
  options.timeModel = usualTimeModel();
  options.timeModel->hostStepMs = 1;
  options.timeModel->slowValue = {.value = 1, .stored = true, .steps = 1000};
  options.timeModel->hostMs = [](const Call& call) {
    return call.pageable && !call.captured && call.graphLaunch == 0 ? 1.0 : 0.0;
  };
  options.timeModel->deviceMs = options.timeModel->hostMs;
  options.beforeLaunch = [](const LaunchContext& context) {
    note(context.name + context.launch.shape.toString());
    for (auto* memory : context.memory) {
      memory->write(0, memory->bytes().first(context.launch.arguments.size()));
      if (!memory->pinned()) memory->fill(0, memory->size(), std::byte{0});
    }
  };
  options.afterLaunch = [](const auto&, const auto& result) {
    EXPECT_GT(result.counters.flops, 0);
  };
  options.beforeTouch = [](std::span<std::byte> piece) { piece[0] = std::byte{0}; };
  options.afterTouch = options.beforeTouch;
  options.onKernelAccess = [](const KernelAccess& access) {
    EXPECT_TRUE(access.where && access.bytes > 0 && access.writes && access.pinned);
  };

  const std::string symbol = requireFunction<int, float*>("f");
  const Returned<int> run = call<int>(options, "f", output<float>("c", 1).onDevice());
  expectReturned(run, 1);
  EXPECT_TRUE(run.ending == HostRun::Ending::Exited && run.exitStatus == 1 && run.endedAt);
  EXPECT_EQ(run.profiles().size(), run.output.size());
  for (const Call& call : run.log()) {
    if (call.kind != CallKind::Launch || call.status != Status::Success) continue;
    const Interval interval = call.device.value_or(call.host);
    EXPECT_EQ(call.where.line + call.bytes + call.stream + call.hostSteps, interval.length());
    EXPECT_TRUE(call.launch->ran && call.launch->first && call.launch->kernel == call.name);
    EXPECT_EQ(call.launch->shape.block.count(), call.launch->result.counters.flops);
    EXPECT_TRUE(call.direction == Direction::HostToDevice);
  }
  show(timeline("Yours", run));
  for (Finding finding : run.findings) {
    if (finding.message.find("free") != std::string::npos) finding.advice += " Why?";
    finding.details.push_back(finding.message + ".");
    finding.related.push_back({run.where, "the function"});
    fail(std::move(finding));
  }
  EXPECT_EQ(std::ranges::count(run.findings, Code::Leak, &Finding::code), 0);
}

TEST(Api, Programs) {
  const std::string path = "in.pgm";
  const Image image = readImage(path), like{1, 1, 1, {0}};
  const Invocation invocation{.arguments = {"in"},
                              .standardInput = readData("data"),
                              .files = {{"in", encodeImage(image)}},
                              .mustFail = false};
  const ProgramRun run = runProgram(invocation, {.judgeMyself = true});
  EXPECT_EQ(run.standardOutput + run.errorOutput, run.hasFile("a") ? run.file("a") : "");
  EXPECT_EQ(run.printed("a") + run.exitStatus, like.width * like.height * like.channels);
  EXPECT_EQ(run.numbers("a", 1)[0], run.values<float>("a", 1)[0]);
  expectOutput(run, "a", Within{.absolute = 1});
  expectFromKernels([&] { return run.pixels("a", like).values(); });
  expectFromKernels([&] { return run.printed("a"); });
  expectFromLibraries([&] { return run.printed("a"); });
}

TEST(Api, AsTheFirstReleaseSpeltThem) {
  call({.inject = Injection{.status = static_cast<gridstride::runtime::Status>(cudaErrorUnknown)},
        .timeModel = TimeModel::of(gridstride::runtime::h100())},
       "f");
}

TEST(Api, Feedback) {
  const std::string text = cardName();
  const std::vector<std::string> texts = {text, formatNumber(1)};
  fail({.code = Code::Requirement, .message = "a", .where = {}, .details = {"B."}, .advice = "C?"});
  fail({.code = Code::Crash, .message = text, .details = texts, .advice = text + "?"});
  fail({Code::WrongResult, text, SourceLine{"a.cu", 1}});
  caution({.message = text, .advice = "Why?"});
  tolerate(Code::Caution);
  advise(text);
  advise(Code::Leak, "Free it.");
  const Circumstance why("It rained.");
  tolerate(Code::DataRace);
  expectFinding(Code::OutOfBounds);
  if (hasFindings()) note(text);

  show(Figure{.name = text, .value = 1, .allowed = 2, .unit = "ms", .basis = Basis::Modelled});
  Table table{.title = text, .columns = {{"n"}, {"ms", Basis::Measured}}, .notes = texts};
  table.rows.push_back(texts);
  show(std::move(table));
  show(Chart{.kind = ChartKind::Line,
             .title = text,
             .series = {{"a", Basis::Modelled, {{1, 2}}}, Series{text}},
             .spans = {Span{"lane", text, 0, 1}}});
}

TEST(OnPassing, Speed) {
  if (onGpu()) simulatorOnly("this");
  gpuOnly("that");
  const RaceTimes times = race({.title = "Doubling", .bytes = 8, .run = [] { finishedIn(1); }});
  if (!times.yours) skip("no time");
}
