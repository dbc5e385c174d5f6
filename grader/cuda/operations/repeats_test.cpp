#include "cuda/operations/repeats.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cuda/scripted_worker_test.h"

namespace gridstride::cuda {
namespace {

using device::Allocation;
using device::MemoryKind;

// Thread i has to[i] in %rd4 and from[i] in %rd5.
std::string kernelText(const std::string& name, const std::string& body) {
  return ".visible .entry " + name + R"((.param .u64 to, .param .u64 from) {
    .reg .b32 %r<6>;
    .reg .b64 %rd<8>;
    ld.param.u64 %rd1, [to];
    ld.param.u64 %rd2, [from];
    mov.u32 %r1, %tid.x;
    mov.u32 %r2, %ctaid.x;
    mad.lo.u32 %r1, %r2, 128, %r1;
    mul.wide.u32 %rd3, %r1, 4;
    add.s64 %rd4, %rd1, %rd3;
    add.s64 %rd5, %rd2, %rd3;
  )" + body +
         "ret; }\n";
}

const std::shared_ptr<const ptx::Module>& repeatedModule() {
  static const auto module =
      std::make_shared<const ptx::Module>(ptx::parse(
          R"(.version 8.0
      .target sm_75
      .address_size 64
      .const .align 4 .u32 step = 1;
      .global .align 1 .b8 text[2] = {46, 0};
      .extern .func (.param .b32 n) vprintf(.param .b64 format, .param .b64 values);
      .extern .func free(.param .b64 pointer);
      .func drop() { .param .b64 p; st.param.b64 [p], 0; call.uni free, (p); ret; }
      )" + kernelText("add", R"(ld.global.u32 %r3, [%rd5]; ld.const.u32 %r4, [step];
                           add.u32 %r3, %r3, %r4; st.global.u32 [%rd4], %r3;)") +
          kernelText("count", "ld.global.u32 %r3, [%rd5]; red.global.add.u32 [%rd1], 1;") +
          kernelText("spaced", "add.s64 %rd4, %rd4, %rd3; st.global.u32 [%rd4], %r1;") +
          kernelText("stamp", "mov.u32 %r3, %clock; st.global.u32 [%rd4], %r3;") +
          kernelText("overrun", "st.global.u32 [%rd4+4], %r1;") +
          kernelText("frees", "call.uni drop;") +
          kernelText("print", R"(.param .b64 a; .param .b64 b; .param .b32 n; mov.u64 %rd6, text;
                             st.param.b64 [a], %rd6; st.param.b64 [b], 0;
                             call.uni (n), vprintf, (a, b);)")));
  return module;
}

// A device, and a few lines of a host program.
class RepeatingProgram {
 public:
  static constexpr std::uint64_t kBytes = 32 * 128 * sizeof(int);

  // A launch that is watched always runs.
  RepeatingProgram(bool watched, std::uint64_t budget) {
    state.options.budget = state.budgetLeft = budget;
    state.options.beforeLaunch = [this, watched](const LaunchContext& context) {
      if (watched) context.launch.observers.push_back(&watcher_);
    };
    for (const device::Kernel& code : device::Device::kernels(program)) {
      state.kernels.push_back({&code, code.function->name});
    }
    a->fill(0, kBytes, std::byte{1});
  }

  Allocation* allocate(std::uint64_t bytes = kBytes) {
    return all_.emplace_back(state.device.memory().allocate(MemoryKind::Device, bytes, {"array"}));
  }

  void launch(const std::string& name, Allocation* to, Allocation* from, StreamId stream = 0) {
    Launch launch{&*std::ranges::find(state.kernels, name, &LoadedKernel::name), {{32}, {128}}};
    for (const device::Address address : {to->base(), from->base()}) {
      const auto bytes = std::as_bytes(std::span(&address, 1));
      launch.arguments.emplace_back(bytes.begin(), bytes.end());
    }
    Call call{.kind = CallKind::Launch, .where = {"a.cu", 3}, .stream = stream};
    enqueue(state, call, launch);
    story_ += fmt::format("{} {} {} {} {}\n", call.device.value_or(Interval{}).end,
                          call.launch->distinctSectors, call.launch->result.lines.size(),
                          state.budgetLeft, state.device.clock());
    for (const Allocation* each : all_) {
      story_ += fmt::format("{} {}\n", std::hash<std::string_view>()(asText(each->bytes())),
                            each->firstUndefined(0, each->bytes().size()).value_or(-1));
    }
  }

  // All that a student or a case could see.
  std::string story() const {
    std::string text = story_ + state.printed;
    for (const Finding& finding : state.findings) text += finding.message.text() + '\n';
    return text;
  }

 private:
  ScriptedWorker worker_{{}};
  // It lets a launch be a quick one, as it is when nothing watches.
  struct Watcher : device::Observer {
    bool acceptsSummary(std::span<const device::Reached> /*reached*/) const override {
      return true;
    }
  } watcher_;
  std::vector<Allocation*> all_;
  std::string story_;

 public:
  State state{{.modules = {repeatedModule()}, .memoryBytes = 1 << 20}, worker_};
  device::Program& program =
      state.device.load(repeatedModule(), [](const std::string& path) { return path; });
  Allocation *a = allocate(), *b = allocate(), *c = allocate();
  Allocation* step = device::Device::variable(program, "step");
  std::vector<std::byte> hostBytes = std::vector<std::byte>(kBytes);
  Allocation* managed = all_.emplace_back(
      state.device.memory().adopt(MemoryKind::Managed, device::Address{1ULL << 47}, hostBytes, {}));
};

// How many launches were skipped, in a loop that gives just what running every one gives.
std::uint64_t skippedIn(const std::function<void(RepeatingProgram&, int)>& turn, int turns = 10,
                        std::uint64_t budget = RuntimeOptions::kNoBudget) {
  RepeatingProgram program(false, budget), reference(true, budget);
  for (RepeatingProgram* each : {&program, &reference}) {
    try {
      for (int i = 0; i < turns; ++i) turn(*each, i);
    } catch (const Stop&) {
      EXPECT_EQ(each->state.findings.back().code, Code::Timeout);
    }
  }
  EXPECT_EQ(program.story(), reference.story());
  EXPECT_EQ(reference.state.repeats->skipped(), 0);
  return program.state.repeats->skipped();
}

TEST(Repeats, ATimedLaunchRunsTwice) {
  EXPECT_EQ(skippedIn([](auto& p, int) { p.launch("add", p.b, p.a); }), 8);
  EXPECT_EQ(skippedIn([](auto& p, int) { p.launch("add", p.managed, p.a); }), 8);
}

TEST(Repeats, SoDoesOneWhoseBytesAreSetAgain) {
  EXPECT_EQ(skippedIn([](auto& p, int) {
              p.a->fill(0, p.kBytes, std::byte{2});
              p.b->fill(0, 4, std::byte{0});
              p.launch("count", p.b, p.a);
            }),
            8);
}

TEST(Repeats, SoDoesEachOfASequence) {
  EXPECT_EQ(skippedIn([](auto& p, int) {
              p.launch("add", p.b, p.a);
              p.launch("add", p.b, p.b);
              p.launch("add", p.c, p.b);
            }),
            3 * 8);
}

TEST(Repeats, BytesBetweenThoseWrittenStayUndefined) {
  EXPECT_EQ(skippedIn([](auto& p, int turn) {
              if (turn == 0) p.b = p.allocate(2 * p.kBytes);
              p.b->fill(0, 4, std::byte{9});
              p.launch("spaced", p.b, p.a);
            }),
            8);
}

TEST(Repeats, ALaunchThatChangesWhatItReadsRunsAgain) {
  EXPECT_EQ(skippedIn([](auto& p, int) { p.launch("add", p.a, p.a); }), 0);
  EXPECT_EQ(skippedIn([](auto& p, int) { p.launch("count", p.a, p.managed); }), 0);
  EXPECT_EQ(skippedIn([](auto& p, int) {
              p.launch("add", p.b, p.a);
              p.launch("add", p.a, p.b);
            }),
            0);
}

TEST(Repeats, ALaunchRunsAgainAfterAnyChange) {
  const std::vector<std::function<void(RepeatingProgram&)>> changes = {
      [](auto& p) { p.hostBytes.back() = std::byte{1}; },
      [](auto& p) { p.step->fill(0, 1, std::byte{5}); },
      [](auto& p) { p.b->fill(p.kBytes - 1, 1, std::byte{5}); },
      [](auto& p) { p.b->copy(8, *p.a, 0, 4); },
      [](auto& p) { p.b->setDefined(8, 4, false); },
      [](auto& p) { p.managed->setDefined(8, 4, false); },
      [](auto& p) { p.launch("add", p.b, p.a); },
      [](auto& p) { p.state.options.count = false; },
      [](auto& p) { p.state.device.memory().release(*p.b, {}); },
      [](auto& p) { p.state.device.memory().release(*std::exchange(p.b, p.allocate()), {}); },
      [](auto& p) {
        p.state.device.memory().release(*p.managed, {});
        p.managed = p.state.device.memory().adopt(MemoryKind::Managed, p.managed->base(),
                                                  std::span(p.hostBytes).first(8), {});
      }};
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const auto turn = [&](RepeatingProgram& p, int number) {
      if (number == 3) changes[i](p);
      p.launch("add", p.b, p.managed);
    };
    EXPECT_EQ(skippedIn(turn, 4), 1) << i;
  }
}

TEST(Repeats, ClocksTheHeapOutputAndMistakesAreNeverSkipped) {
  for (const char* kernel : {"stamp", "frees", "print", "overrun"}) {
    EXPECT_EQ(skippedIn([&](auto& p, int) { p.launch(kernel, p.b, p.a); }, 4), 0) << kernel;
  }
}

TEST(Repeats, ALaunchThatMeetsAnotherStreamsWorkIsFoundOut) {
  const auto turn = [](RepeatingProgram& p, int number) {
    p.launch("add", p.b, p.a, number < 4 ? kDefaultStream : p.state.schedule.addStream(false));
    EXPECT_EQ(p.state.findings.size(), number < 4 ? 0 : 1);
  };
  EXPECT_EQ(skippedIn(turn, 5), 2);
}

TEST(Repeats, TheBudgetEndsAnEndlessLoopAtTheSamePlace) {
  EXPECT_GT(skippedIn([](auto& p, int) { p.launch("add", p.b, p.a); }, 1000, 50'000), 10);
}

TEST(Repeats, RandomProgramsGiveWhatRunningEveryLaunchGives) {
  std::uint64_t skipped = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    skipped += skippedIn([&](RepeatingProgram& p, int turn) {
      std::mt19937 random(turn == 6 ? ~seed : seed);
      const auto any = [&] { return std::array{p.a, p.b, p.c, p.managed}[random() % 4]; };
      if (turn == 0) p.b->fill(0, p.kBytes, std::byte{0});
      if (turn == 0) p.c->fill(0, p.kBytes, std::byte{0});
      for (int line = 0; line < 5; ++line) {
        Allocation *to = any(), *from = any();
        const std::size_t choice = random() % 8;
        if (choice == 0) to->fill(0, random() % p.kBytes, std::byte{3});
        if (choice == 1) to->copy(0, *from, 0, p.kBytes);
        if (choice > 1) p.launch(choice == 2 ? "count" : choice == 3 ? "stamp" : "add", to, from);
      }
    });
  }
  EXPECT_GT(skipped, 20);
}

}  // namespace
}  // namespace gridstride::cuda
