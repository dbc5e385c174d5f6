#include "judge/run/run.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"
#include "judge/report/terminal.h"
#include "judge/run/repeating.h"
#include "tests/helpers/run_grader.h"

namespace gridstride::run {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::ThrowsMessage;

auto says(const std::string& text) { return testing::Property(&Message::text, HasSubstr(text)); }

// Runs the source as a.cu in the folder.
report::Result runIn(const TempDir& folder, const std::string& source,
                     std::vector<std::string> options = {}) {
  writeFile(folder / "a.cu", source);
  return runProgram(
      {.files = {folder / "a.cu"}, .nvcc = takeNvccOptions(options), .directory = folder.path()});
}

std::string outputOf(const report::Result& result) {
  for (const Finding& finding : result.findings) ADD_FAILURE() << finding.message.text();
  return result.program.value_or(report::ProgramRun{}).output;
}

constexpr const char* kPrintsArchitecture = R"(#include <cstdio>
__global__ void show() {
#ifdef __CUDA_ARCH__
  printf("%d", __CUDA_ARCH__);
#endif
}
int main() {
  show<<<1, 1>>>();
  cudaDeviceSynchronize();
})";

TEST(Run, TakesSeveralFilesHeadersMacrosArgumentsAndInput) {
  const TempDir folder;
  writeFile(folder / "common/book.h", "#include \"inner/more.h\"\nconstexpr int kBook = kMore;\n");
  writeFile(folder / "common/inner/more.h", "constexpr int kMore = 1000;\n");
  writeFile(folder / "my work/lib/part.h", "int part();\n");
  writeFile(folder / "my work/in.txt", "7");
  const std::string kernel = R"(
    static __device__ int value = VALUE;
    static __global__ void bump() { ++value; }
    static int bumped() {
      int result;
      bump<<<1, 1>>>();
      cudaMemcpyFromSymbol(&result, value, sizeof result);
      return result;
    })";
  writeFile(folder / "my work/part.cu",
            "#define VALUE 20\n" + kernel + "int part() { return bumped(); }");
  writeFile(folder / "my work/main.cu", "#define VALUE FIRST\n" + kernel + R"(
    #include <cstdio>
    #include <part.h>
    #include "../common/book.h"
    int main(int, char** argv) {
      int typed, stored;
      scanf("%d", &typed);
      fscanf(fopen("in.txt", "r"), "%d", &stored);
      printf("%d %d %d %s %d %d\n", bumped(), part(), kBook, argv[1], typed, stored);
      fputs("saved", fopen("out.txt", "w"));
      fputs("aside", stderr);
      return 3;
    })");
  const sandbox::Outcome outcome = test::runGrader(
      folder / "my work",
      {"run", "main.cu", "part.cu", "-I", "lib", "-DFIRST=10", "--json", "--", "--two words"},
      "5\n");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(json.at("stdout"), "11 21 1000 --two words 5 7\n");
  EXPECT_EQ(json.at("stderr"), "aside");
  EXPECT_EQ(json.at("exit_status"), 3);
  EXPECT_EQ(json.at("passed"), true);
  EXPECT_EQ(readFile(folder / "my work/out.txt"), "saved");
}

TEST(Run, ShowsOutputAndThenTheFindingWithItsLine) {
  const TempDir folder;
  writeFile(
      folder / "a.cu",
      "#include <cstdio>\nint main() {\n  float* d;\n  cudaMalloc(&d, 4);\n  printf(\"so far\");\n"
      "  return *d;\n}\n");
  const sandbox::Outcome outcome = test::runGrader(folder.path(), {"run", "a.cu"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, testing::StartsWith("so far\n\na.cu:6: device-pointer-on-host:"));
  EXPECT_THAT(outcome.out, HasSubstr("return *d;"));
  EXPECT_EQ(outcome.err, "1 finding on the simulator. The exit status was 139.\n");
  EXPECT_EQ(test::runGrader(folder.path(), {"run", "missing.cu"}).status, 2);
}

// It goes on for too long to end in its first start, and `extra` makes a mistake near its end.
constexpr const char* kLongProgram = R"(#include <cstdio>
#include <cstdlib>
int main() {
  int extra = 0, n = 1000;
  scanf("%d", &extra);
  printf("read %d\n", extra);
  FILE* log = fopen("log.txt", "a");
  fputs("once", log);
  fclose(log);
  int* counts = (int*)calloc(n, sizeof(int));
  for (int round = 0; round < 20000; ++round)
    for (int i = 0; i < n; ++i) counts[i] += i;
  printf("counted ");
  int unused = counts[n - 1 + extra];
  printf("%d\n", counts[2]);
  free(counts);
})";

TEST(Run, ALongProgramSeemsToRunOnce) {
  for (const std::string extra : {"0", "1"}) {
    const TempDir folder;
    writeFile(folder / "a.cu", kLongProgram);
    const sandbox::Outcome outcome = test::runGrader(folder.path(), {"run", "a.cu", "-w"}, extra);
    const std::string printed = "read " + extra + "\ncounted 40000\n";
    EXPECT_EQ(readFile(folder / "log.txt"), "once");
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("second time")));
    if (extra == "0") {
      EXPECT_EQ(outcome.out, printed) << outcome.err;
    } else {
      EXPECT_THAT(outcome.out,
                  testing::StartsWith(printed + "\na.cu:14: out-of-bounds: counts[1000]"));
    }
  }
}

// What an optimiser would hide, after a start that is too long for the trial.
constexpr const char* kLongSlips = R"(#include <cstdio>
#include <cstdlib>
void fill(int* to, int n) { for (int i = 0; i < n; ++i) to[i] = 1000 + i; }
int main(int argc, char** argv) {
  int n = 998 + argc, *counts = (int*)calloc(n, sizeof(int));
  for (int round = 0; round < 20000; ++round)
    for (int i = 0; i < n; ++i) counts[i] += i;
  SLIP;
  free(counts);
})";

TEST(Run, OptimisingALongProgramHidesNoSlip) {
  for (const auto& [slip, shown] :
       {std::pair{"int late = counts[n]; if (argc > 5) printf(\"%d\", late)",
                  "out-of-bounds: counts[1000]"},
        {"int few[8]; fill(few, n / 8); printf(\"%d\", few[3])", "a.cu:10: bad-free"},
        {"int by = 32; printf(\"ones: %u.\", (1U << by % 64) >> by % 64)", "ones: 1."}}) {
    const TempDir folder;
    writeFile(folder / "a.cu", std::string("#define SLIP ") + slip + "\n" + kLongSlips);
    EXPECT_THAT(test::runGrader(folder.path(), {"run", "a.cu", "-w", "--", "x"}).out,
                HasSubstr(shown));
  }
}

TEST(Run, ASecondStartShowsOnlyTheLinesThatFollow) {
  RepeatedOutput output("took 9.5 ms\nsum 1000\npart", "");
  EXPECT_EQ(output.unseen(1, "took "), "");
  EXPECT_FALSE(output.differs());
  EXPECT_EQ(output.unseen(2, "aside\n"), "aside\n");
  EXPECT_EQ(output.unseen(1, "10.25 ms\nsum 7\npartly\nend\n"), "ly\nend\n");
  EXPECT_TRUE(output.differs());
}

TEST(Run, ProfilesEachLine) {
  const TempDir folder;
  writeFile(folder / "a.cu", R"(__global__ void spread(float* p) {
  p[threadIdx.x * 8] = 1;
}
int main() {
  float* d;
  cudaMalloc(&d, 4096);
  spread<<<1, 64>>>(d);
  spread<<<1, 32>>>(d);
  cudaFree(d);
})");
  const report::Result report =
      runProgram({.files = {folder / "a.cu"}, .directory = folder.path(), .profile = true});
  const auto launch = nlohmann::json::parse(toJsonText(report)).at("launches").at(0);
  EXPECT_EQ(launch.at("kernel"), "spread");
  EXPECT_EQ(launch.at("counters").at("global_store_requests"), 2);
  EXPECT_EQ(launch.at("counters").at("global_store_sectors"), 64);
  EXPECT_NEAR(launch.at("modelled_ms"), 0.003, 0.0005);
  EXPECT_THAT(launch.at("registers").get<int>(), testing::AllOf(testing::Gt(4), testing::Lt(20)));
  EXPECT_EQ(launch.at("spill_bytes"), 0);
  EXPECT_EQ(launch.at("occupancy"), 1);
  EXPECT_EQ(launch.at("bound_by"), "launch");
  const std::string text = renderProfile(report, {});
  EXPECT_THAT(text, ContainsRegex("spread, 2 launches .* modelled"));
  EXPECT_THAT(text, ContainsRegex(" 3 +96 .* 2 \\|   p\\[threadIdx"));
  EXPECT_THAT(text, HasSubstr("Line 2 stores 32 sectors for each request, and 4 would do."));
}

TEST(Run, AnEndlessKernelEndsButALargeGridDoesNot) {
  const TempDir folder;
  writeFile(folder / "a.cu", R"(__global__ void count(unsigned* p, unsigned step) {
  for (unsigned i = 0; i != 9; i += step) p[blockIdx.x] = i;
}
int main() {
  unsigned* d;
  cudaMalloc(&d, 40000);
  count<<<10000, 1>>>(d, 1);
  count<<<1, 1>>>(d, 2);
})");
  std::uint64_t launches = 0;
  const report::Result report =
      runProgram({.files = {folder / "a.cu"},
                  .directory = folder.path(),
                  .blockBudget = 100'000,
                  .onProgress = [&](const Progress& progress) { launches = progress.launch; }});
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_EQ(report.findings[0].code, Code::Timeout);
  EXPECT_EQ(launches, 2);
}

TEST(Run, SaysWhyTheProgramCouldNotOpenAFileThatIsThere) {
  const TempDir folder;
  writeFile(folder / "part1.md", "7");
  writeFile(folder / "a.cu", R"(#include <cstdio>
#include <initializer_list>
int main() {
  char name[16];
  for (int part : {1, 2}) sprintf(name, "part%d.md", part), fopen(name, "r");
})");
  const report::Result report =
      runProgram({.files = {folder / "a.cu"}, .directory = folder.path()});
  EXPECT_THAT(report.notes, ElementsAre(says("Add --data part1.md")));
}

TEST(Run, OpensDataWhoseNameIsNoStringOfTheProgram) {
  const TempDir folder;
  writeFile(folder / "a.pgm", "3");
  writeFile(folder / "in/part1.txt", "7");
  writeFile(folder / "a.cu", R"(#include <cstdio>
#include <fstream>
int main() {
  char name[16] = "a.pgm";
  putchar(fgetc(fopen(name, "r")));
  sprintf(name, "in/part%d.txt", 1);
  putchar(std::ifstream(name).get());
})");
  const report::Result report =
      runProgram({.files = {folder / "a.cu"}, .directory = folder.path()});
  EXPECT_EQ(report.program.value().output, "37");
  EXPECT_THAT(report.notes, ElementsAre());
}

TEST(Run, AProgramNeedsAMain) {
  const TempDir folder;
  writeFile(folder / "a.cu", "__global__ void alone() {}\n");
  const report::Result report =
      runProgram({.files = {folder / "a.cu"}, .directory = folder.path()});
  EXPECT_THAT(report.findings, ElementsAre(Field(&Finding::code, Code::MissingFunction)));
}

TEST(Run, TakesABooksCommandLine) {
  const TempDir folder;
  writeFile(folder / "first.h", "#define FIRST 3\n");
  writeFile(folder / "a.cpp", R"(#include <cstdio>
__global__ void show(float tiny) {
#if defined(__CUDA_ARCH__) && !defined(GONE)
  printf("%d %ld %d %g", __CUDA_ARCH__, __cplusplus, FIRST, tiny * tiny);
#endif
}
int main() {
  show<<<1, 1>>>(1e-20f);
  cudaDeviceSynchronize();
})");
  const sandbox::Outcome outcome = test::runGrader(
      folder.path(), {"run",      "-O3",    "-arch",  "sm_80",      "-std=c++20", "--use_fast_math",
                      "-x",       "cu",     "-o",     "a",          "a.cpp",      "-include",
                      "first.h",  "-DGONE", "-UGONE", "-Xcompiler", "-Wall,-O2",  "-rdc=true",
                      "-lcudart", "-lm"});
  EXPECT_EQ(outcome.out, "800 202002 3 0");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  const sandbox::Outcome refused = test::runGrader(folder.path(), {"run", "-ptx", "a.cpp"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("`-ptx`"));
}

TEST(Run, EachThreadMayHaveADefaultStreamOfItsOwn) {
  const TempDir folder;
  const report::Result result = runIn(folder, R"(#include <cstdio>
    __global__ void set(int* x, int value) { *x = value; }
    int main() {
      int *x, seen;
      cudaMalloc(&x, sizeof *x);
      cudaGraph_t graph;
      cudaGraphExec_t exec;
      cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal);
      set<<<1, 1>>>(x, 7);
      cudaStreamEndCapture(0, &graph);
      cudaGraphInstantiate(&exec, graph);
      cudaGraphLaunch(exec, 0);
      cudaMemcpy(&seen, x, sizeof seen, cudaMemcpyDeviceToHost);
      printf("%d", seen);
      cudaStream_t other;
      cudaStreamCreate(&other);
      set<<<1, 1, 0, other>>>(x, 8);
      cudaMemset(x, 0, sizeof *x);
      cudaFree(x);
    })",
                                      {"--default-stream", "per-thread"});
  EXPECT_EQ(result.program.value_or(report::ProgramRun{}).output, "7");
  ASSERT_EQ(result.findings.size(), 1);
  EXPECT_EQ(result.findings[0].code, Code::MissingSync);
  EXPECT_EQ(result.findings[0].where.line, 18);
}

TEST(Run, BuildsForTheHighestArchitectureThatTheCardRuns) {
  const TempDir folder;
  EXPECT_EQ(outputOf(runIn(folder, kPrintsArchitecture,
                           {"-gencode", "arch=compute_120,code=sm_120",
                            "-gencode=arch=compute_90a,code=sm_90a", "-gencode",
                            "arch=compute_60,code=sm_60"})),
            "900");
  const report::Result old = runIn(folder, kPrintsArchitecture, {"-arch=sm_35"});
  EXPECT_EQ(outputOf(old), "750");
  EXPECT_THAT(old.notes, ElementsAre(says("built for sm_75, since sm_35 is older")));
  EXPECT_THAT([&] { runIn(folder, "", {"-arch=sm_120"}); },
              ThrowsMessage<Error>(HasSubstr("sm_120")));
}

TEST(Run, ACommentChoosesNothing) {
  const TempDir folder;
  writeFile(folder / "in.txt", "");
  const std::string source = R"(// __reduce_add_sync, cuda_bf16.h, <omp.h>, "in.txt"
#include <cstdio>
#include <string>
#include <unistd.h>
#ifdef _OPENMP
#error OpenMP is on
#endif
// Not with fopen, which would have the file fetched.
const bool there = access((std::string("in.") + "txt").c_str(), F_OK) == 0 && puts("there");
)";
  EXPECT_EQ(outputOf(runIn(folder, source + kPrintsArchitecture)),
            std::to_string(kTarget.architecture * 10));
}

TEST(Run, HeadersMayNeedTheCardsArchitectureOpenMpOrAFile) {
  const TempDir folder;
  writeFile(folder / "in.txt", "7");
  writeFile(folder / "own.h", R"(#include <omp.h>
#define INPUT "in.txt"
__global__ void sum(int* p) { *p = __reduce_add_sync(~0U, 1); }
)");
  const std::string source = R"(#include <cstdio>
#include "own.h"
int main() {
  int *p, stored;
  cudaMallocManaged(&p, sizeof(int));
  sum<<<1, 32>>>(p);
  cudaDeviceSynchronize();
  fscanf(fopen(INPUT, "r"), "%d", &stored);
  printf("%d %d %d", *p, stored, WITH_OPENMP > omp_get_thread_num());
  cudaFree(p);
})";
  const std::string macro =
      "#ifdef _OPENMP\n#define WITH_OPENMP 1\n#else\n#define WITH_OPENMP 0\n#endif\n";
  EXPECT_EQ(outputOf(runIn(folder, macro + source)), "32 7 1");
  EXPECT_THAT(runIn(folder, source).findings,
              ElementsAre(Field(&Finding::message, says("\"WITH_OPENMP\" is undefined"))));
  EXPECT_THAT(runIn(folder, "#include \"own.h\"\n", {"-arch=sm_75"}).findings,
              ElementsAre(Field(&Finding::message, says("\"__reduce_add_sync\" is undefined"))));
}

constexpr const char* kLinkedMain = R"(#include <cstdio>
extern __device__ int offset;
extern __constant__ int factors[];
extern __managed__ int total;
template <class T> __device__ T weak = 1;
__device__ int scaled(int i);
__global__ void child(int* out);
static __global__ void own(int* out) {
  weak<int> += 1000;
  printf("main ");
  out[0] = scaled(1) + offset + factors[0] + total;
  child<<<1, 32>>>(out + 32);
}
int main() {
  int* out;
  cudaMallocManaged(&out, 256);
  total = 10000;
  own<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, own);
  printf("%d %d %d", out[0], out[63], attributes.numRegs > 0);
  cudaFree(out);
})";

constexpr const char* kLinkedPart = R"(#include <cstdio>
__device__ int offset = 100;
__constant__ int factors[2] = {3, 20};
__managed__ int total;
template <class T> __device__ T weak = 1;
__device__ int scaled(int i) { return printf("part "), factors[i] + weak<int>; }
__global__ void child(int* out) { out[threadIdx.x] = threadIdx.x; }
)";

TEST(Run, LinksDeviceCodeAndCountsChildrenWithTheirParent) {
  const TempDir folder;
  writeFile(folder / "a.cu", kLinkedMain);
  writeFile(folder / "b.cu", kLinkedPart);
  std::vector<std::string> options{"-rdc=true", "-lcudadevrt"};
  Request request{.files = {folder / "a.cu", folder / "b.cu"},
                  .nvcc = takeNvccOptions(options),
                  .directory = folder.path()};
  request.profile = true;
  const report::Result result = runProgram(request);
  EXPECT_EQ(outputOf(result), "main part 11124 31 1");
  ASSERT_EQ(result.launches->size(), 1);
  const auto& lines = result.launches->front().lines;
  const auto store =
      std::ranges::find(lines, SourceLine{folder / "b.cu", 7}, &device::LineCounters::where);
  ASSERT_NE(store, lines.end());
  EXPECT_EQ(store->counters.globalStoreSectors, 4);
}

TEST(Run, WhatTheDeviceLinkOrItsAbsenceRefusesIsExplained) {
  const TempDir folder;
  const auto refused = [&](const char* source, std::vector<std::string> options,
                           const char* words) {
    const std::vector<Finding> errors = runIn(folder, source, std::move(options)).findings;
    ASSERT_FALSE(errors.empty()) << source;
    EXPECT_EQ(errors[0].where.line, 2) << source;
    EXPECT_THAT(errors[0].advice, says(words)) << source;
  };
  refused("extern __device__ int x;\n__global__ void k(int* p) { *p = x; }", {"-dc"},
          "Which file defines it");
  refused("__global__ void child() {}\n__global__ void k() { child<<<1, 1>>>(); }", {},
          "-rdc=true");
  refused("__global__ void k() {\n  cudaDeviceSynchronize();\n}", {"-rdc=true"},
          "cudaStreamTailLaunch");
  refused("__global__ void k() {\n  asm(\"wgmma.fence.sync.aligned;\");\n}", {"-arch=sm_90"},
          "sm_90a");
}

TEST(Run, ARegisterLimitReachesPtxasAndRecursionMeetsTheStack) {
  const TempDir folder;
  const report::Result result = runIn(folder, R"(#include <cstdio>
__device__ int sink;
__global__ void hungry(int rounds) {
  int v[80];
#pragma unroll
  for (int k = 0; k < 80; k++) v[k] = sink + k;
  while (rounds--)
#pragma unroll
    for (int k = 0; k < 80; k++) v[k] = v[k] * 3 + v[(k + 1) % 80];
#pragma unroll
  for (int k = 0; k < 80; k++) sink ^= v[k];
}
__device__ void walk(int n) { if (n > 1) { sink += n; walk(n % 2); walk(n - 1); } }
__device__ int climb(int n) { return n == 0 ? 1 : climb(n - 1) / 2 + n; }
__global__ void looped(int n) { walk(n); }
__global__ void deep(int n) { sink = climb(n); }
int main() {
  cudaFuncAttributes a;
  cudaFuncGetAttributes(&a, hungry);
  looped<<<1, 1>>>(1000);
  deep<<<1, 1>>>(20);
  printf("%d %d", a.numRegs, cudaDeviceSynchronize());
  deep<<<1, 1>>>(200);
  cudaDeviceSynchronize();
})",
                                      {"-maxrregcount=48"});
  EXPECT_EQ(result.program.value_or(report::ProgramRun{}).output, "48 0");
  ASSERT_EQ(result.findings.size(), 1);
  EXPECT_EQ(result.findings[0].where.line, 14);
  EXPECT_THAT(result.findings[0].details, testing::Contains(says("A thread has 1024 bytes")));
}

// Each disk is a small file system of the test's own. In the first the build fails, in the second
// the program's write, and in the third the copy back.
TEST(Run, AFullDiskIsNoFindingAndLosesNoFile) {
  const TempDir folder;
  writeFile(folder / "a.cu", R"(#include <cstdio>
char bytes[20 << 20];
int main() { fwrite(bytes, 1, sizeof bytes, fopen("out.bin", "w")); })");
  const auto runWith = [&](const std::string& temporary, const std::string& own) {
    const char* script =
        "mkdir -p t w && mount -t tmpfs -o size=$1 none t && mount -t tmpfs -o size=$2 none w && "
        "cd w && echo old > out.bin || exit; TMPDIR=$PWD/../t \"$0\" run ../a.cu; "
        "echo status $? $(ls -A) $(head -c 3 out.bin)";
    return sandbox::run({.argv = {"sh", "-c", "exec unshare -Urm sh -c \"$@\"", "sh", script,
                                  graderProgram(), temporary, own},
                         .environment = sandbox::currentEnvironment(),
                         .directory = folder.path(),
                         .mergeOutput = true})
        .out;
  };
  const std::string built = runWith("1m", "64m");
  if (built.find("status") == std::string::npos) GTEST_SKIP() << "cannot mount: " << built;
  EXPECT_THAT(built, ContainsRegex("is full or nearly so.*status 2 out.bin old"));
  EXPECT_THAT(runWith("18m", "64m"),
              ContainsRegex("may be cut off.*status 2 out.bin out.bin.partial old"));
  EXPECT_THAT(runWith("64m", "1m"),
              ContainsRegex("could not be saved: No space.*status 0 out.bin old"));
}

}  // namespace
}  // namespace gridstride::run
