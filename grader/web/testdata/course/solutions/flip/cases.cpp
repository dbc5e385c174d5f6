#include <gridstride/cases.h>

using namespace gridstride::cases;

static Profile expectFlipped(int rows, int columns) {
  const auto in = randomFloats(rows * columns);
  auto out = output<float>("out", in.size()).withColumns(rows);
  const Profile run =
      profile("flip", Grid{blocksFor(columns, 32), blocksFor(rows, 32)}, Block{32, 32},
              input("in", in).withColumns(columns), out, rows, columns);
  EXPECT_THAT(out, ElementsEqual(tabulate(in.size(), [&](std::size_t i) {
                return in[i % rows * columns + i / rows];
              })));
  return run;
}

TEST(Flip, Ragged) { expectFlipped(35, 50); }

TEST(Flip, Efficient) {
  const Profile run = expectFlipped(64, 64);
  expectCoalesced(run);
  expectFewBankConflicts(run);
}

// The numbers are made up: only their drawing is tested.
TEST(OnPassing, Charts) {
  show(Chart{.title = "Time against size",
             .xLabel = "n",
             .yLabel = "ms",
             .logX = true,
             .logY = true,
             .series = {{"CPU", Basis::Measured, {{1e3, 0.001}, {1e5, 0.1}, {1e7, 10}}},
                        {"GPU", Basis::Modelled, {{1e3, 0.01}, {1e5, 0.012}, {1e7, 0.2}}}}});
  show(Chart{.kind = ChartKind::Roofline,
             .title = "Roofline",
             .xLabel = "operations for each byte",
             .yLabel = "GFLOP/s",
             .logX = true,
             .logY = true,
             .series = {{"roof", Basis::Modelled, {{0.1, 300}, {20, 6e4}, {100, 6e4}}},
                        {"your kernel", Basis::Modelled, {{0.5, 1200}}}}});
}
