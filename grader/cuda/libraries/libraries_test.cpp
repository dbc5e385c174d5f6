// What whole programs cannot show. Those are in cuda/scenarios_test.cpp.
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <functional>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "base/cores.h"
#include "base/files.h"
#include "cuda/libraries/library_state.h"
#include "cuda/libraries/library_time.h"
#include "cuda/scripted_worker_test.h"
#include "tests/helpers/source_tree.h"

namespace gridstride::cuda {
namespace {

using library::Job;
using library::Number;
using library::Routine;

library::Operand denseOperand(Number type, std::uint64_t rows, std::uint64_t columns = 1) {
  return {.type = type, .extent = {rows, columns, 1}, .step = {1, std::int64_t(rows), 0}};
}

Job productJob(Number type, std::uint64_t rows, std::uint64_t columns, std::uint64_t depth) {
  Job job{.sums = type == Number::Double ? library::Sums::Double : library::Sums::Float};
  job.operands[library::kA] = denseOperand(type, rows, depth);
  job.operands[library::kB] = denseOperand(type, depth, columns);
  job.operands[library::kOut] = denseOperand(type, rows, columns);
  return job;
}

template <class T>
void expectChainsOfFma(Number type, int rows, int columns, int depth, unsigned threads) {
  std::vector<T> a(rows * depth), b(depth * columns), c(rows * columns);
  std::mt19937 random(1);
  for (auto* values : {&a, &b}) {
    for (T& value : *values) value = T(random()) / T(3e9) - T(0.7);
  }
  ScriptedWorker worker({});
  State state({}, worker);
  const Job job = productJob(type, rows, columns, depth);
  ASSERT_TRUE(LibraryState::of(state).numerics->compute(
      {.job = job,
       .inputs = {{{}, {}, std::as_bytes(std::span(a)), std::as_bytes(std::span(b))}},
       .out = std::as_writable_bytes(std::span(c)),
       .spread = [&](std::size_t count, const std::function<void(std::size_t)>& each) {
         inParallel(count, threads, each);
       }}));
  for (int at = 0; at < rows * columns; at += 37) {
    T sum = 0;
    for (int k = 0; k < depth; ++k)
      sum = std::fma(a[at % rows + k * rows], b[k + at / rows * depth], sum);
    ASSERT_EQ(c[at], sum) << rows << " by " << columns << " at " << at;
  }
}

TEST(LibraryNumerics, AProductIsTheSameChainOfFmaAtEveryShapeAndNumberOfThreads) {
  expectChainsOfFma<float>(Number::Float, 263, 261, 700, 1);
  expectChainsOfFma<float>(Number::Float, 263, 261, 700, 3);
  expectChainsOfFma<float>(Number::Float, 5, 70, 3000, 1);
  expectChainsOfFma<double>(Number::Double, 50, 131, 2600, 2);
  expectChainsOfFma<double>(Number::Double, 300, 1, 99, 1);
}

TEST(LibraryTime, IsWithinHalfOfWhatTheCardTook) {
  const std::map<std::string, Number> types = {{"float", Number::Float},
                                               {"tf32", Number::Float},
                                               {"double", Number::Double},
                                               {"half", Number::Half},
                                               {"int8", Number::Int8}};
  std::istringstream record(readFile(test::sourcePath("grader/cuda/testdata/library-times.txt")));
  std::string what;
  std::getline(record, what);
  int rows = 0;
  for (double n = 0, ms = 0; record >> what >> n >> ms; ++rows) {
    Job job{.routine = what == "axpy"     ? Routine::Sum
                       : what == "random" ? Routine::RandomNumbers
                                          : Routine::Transform};
    job.operands[library::kOut] = denseOperand(Number::Float, n);
    double bytes = n * (what == "axpy" ? 12 : what == "random" ? 4 : 16);
    if (types.contains(what)) {
      job = productJob(types.at(what), n, n, n);
      if (what == "tf32") job.sums = library::Sums::Tf32;
      bytes = 3 * n * n * sizeOf(types.at(what));
    }
    EXPECT_THAT(libraryMs(job, bytes, kTarget) / ms,
                testing::AllOf(testing::Gt(1 / 1.6), testing::Lt(1.5)))
        << what << ' ' << n;
  }
  EXPECT_EQ(rows, 44);
}

// Sends a job on small arrays as the worker would, and says what became of it.
std::string outcomeOfJob(Job job, const std::function<void(Job&)>& forge = {},
                         const std::vector<std::string>& forbidden = {}) {
  const std::vector<std::uint8_t> answers(1000);
  ScriptedWorker worker(answers);
  State state({.memoryBytes = 1 << 20, .budget = 100'000, .forbidden = forbidden}, worker);
  for (library::Operand& operand : job.operands) {
    device::Allocation* array =
        state.device.memory().allocate(device::MemoryKind::Device, 1024, {});
    array->fill(0, 1024, std::byte{0x3c});
    operand.address = bitsOf(array->base());
  }
  if (forge) forge(job);
  Call call{.kind = CallKind::Library, .name = "call"};
  const Packet request{protocol::pack(library::Compute{}),
                       std::string(reinterpret_cast<const char*>(&job), sizeof job)};
  try {
    allHandlers().at(request.header.op).carryOut(state, request, call);
  } catch (const ProtocolViolation&) {
    return "violation";
  } catch (const Stop&) {
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), testing::HasSubstr("limit of the grader"));
    return "limit";
  }
  return state.findings.empty() ? "done" : std::string(toString(state.findings[0].code));
}

TEST(LibraryJobs, AreRefusedWhereTheLessonForbidsTheirLibrary) {
  const Job job = productJob(Number::Float, 4, 4, 4);
  EXPECT_EQ(outcomeOfJob(job, {}, {"cublas"}), "requirement");
  EXPECT_EQ(outcomeOfJob(job, {}, {"cufft", "curand"}), "done");
}

// Any of a job's words may be anything. The sanitizers' build of this test sees most.
TEST(LibraryJobs, ThatAreForgedDoNoHarm) {
  constexpr std::int64_t kValues[] = {0, 1,  1,  2,       3,         4,         6,        8,
                                      9, -1, -4, 1 << 20, 1LL << 40, INT64_MAX, INT64_MIN};
  std::mt19937 random(7);
  std::map<std::string, int> outcomes;
  for (int round = 0; round < 3000; ++round) {
    Job job = productJob(round % 2 == 0 ? Number::Float : Number::ComplexDouble, 4, 4, 4);
    job.routine = Routine(random() % (int(Routine::RandomNumbers) + 1));
    for (const library::Slot slot : {library::kC, library::kExtra, library::kSecondOut}) {
      if (random() % 2 == 0) job.operands[slot] = job.operands[library::kA];
    }
    ++outcomes[outcomeOfJob(job, [&](Job& forged) {
      for (int i = 0; i < 4; ++i) {
        std::memcpy(reinterpret_cast<char*>(&forged) + random() % (sizeof forged / 8) * 8,
                    &kValues[random() % std::size(kValues)], 8);
      }
    })];
  }
  for (const char* outcome : {"done", "violation", "out-of-bounds", "data-race"}) {
    EXPECT_GT(outcomes[outcome], 0) << outcome;
  }
}

}  // namespace
}  // namespace gridstride::cuda
