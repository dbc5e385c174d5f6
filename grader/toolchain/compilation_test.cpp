#include "toolchain/compilation.h"

#include <dlfcn.h>
#include <gmock/gmock.h>

#include "base/error.h"
#include "base/files.h"

namespace gridstride::toolchain {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::ThrowsMessage;

constexpr const char* kName = "exercises/my work.cu";
constexpr const char* kKernel = "__global__ void k(float* c) { c[0] = 1; }\n";

CompileOptions practice() { return {.unconfined = sandbox::Unconfined::GoOn}; }

Compilation compilationOf(const std::string& text, CompileOptions options = practice()) {
  return {findToolkit(), {{kName, text}}, std::move(options)};
}

auto says(const std::string& text) { return ::testing::Property(&Message::text, HasSubstr(text)); }

auto findingAt(Code code, int line, const std::string& text) {
  return AllOf(Field(&Finding::code, code), Field(&Finding::where, SourceLine{kName, line}),
               Field(&Finding::message, says(text)));
}

std::string firstFileOf(const std::string& ptx) {
  const std::size_t start = ptx.find('"', ptx.find(".file")) + 1;
  return ptx.substr(start, ptx.find('"', start) - start);
}

TEST(Compilation, DebugPtxNamesAFileThatMapsBack) {
  const Compilation compilation = compilationOf(kKernel);
  const Build build = compilation.ptx(Mode::Debug);
  ASSERT_THAT(build.ptx, ElementsAre(HasSubstr(".target sm_90a, debug")));
  EXPECT_EQ(compilation.sourceMap().displayName(firstFileOf(build.ptx[0])), kName);
}

TEST(Compilation, OptimisedPtxKeepsLinesAndMayHaveMachineCode) {
  CompileOptions options = practice();
  options.gpuArchitecture = 90;
  const Build build = compilationOf(kKernel, options).ptx(Mode::Optimised);
  EXPECT_THAT(build.ptx, ElementsAre(AllOf(HasSubstr(".loc"), Not(HasSubstr(", debug")))));
  EXPECT_THAT(build.cubins, ElementsAre(::testing::StartsWith("\177ELF")));
}

TEST(Compilation, AnArchitectureAboveTheCardsIsALimit) {
  CompileOptions options = practice();
  options.architecture = Architecture{100};
  EXPECT_THAT([&] { compilationOf(kKernel, options); },
              ThrowsMessage<Error>("code for sm_100 cannot run here: the card is sm_90"));
}

TEST(Compilation, AnotherCardGetsItsOwnBuildAndIsBlamedForWhatItLacks) {
  CompileOptions options = practice();
  options.gpuArchitecture = 75;
  EXPECT_THAT(compilationOf(kKernel, options).ptx(Mode::Optimised).ptx,
              ElementsAre(HasSubstr(".target sm_75")));
  const std::string sum = "__global__ void k(int* c) { *c = __reduce_add_sync(~0U, 1); }\n";
  EXPECT_THAT([&] { compilationOf(sum, options).ptx(Mode::Optimised); },
              ThrowsMessage<Error>(HasSubstr("this GPU is sm_75, and the code needs a newer one")));
  EXPECT_THAT(compilationOf(sum + "int i = j;", options).ptx(Mode::Optimised).errors,
              ElementsAre(findingAt(Code::CompileError, 2, "\"j\" is undefined")));

  options.gpuArchitecture = 120;
  const std::string hoppers = "__global__ void k() { asm(\"wgmma.fence.sync.aligned;\"); }";
  EXPECT_THAT([&] { compilationOf(hoppers, options).ptx(Mode::Optimised); },
              ThrowsMessage<Error>(HasSubstr("needs what only sm_90 has")));
  options.architecture = Architecture{90, true};
  EXPECT_THAT([&] { compilationOf(kKernel, options); },
              ThrowsMessage<Error>("code for sm_90a cannot run here: the card is sm_120"));
}

TEST(Compilation, AFileNameNeverReachesAShell) {
  const std::string name = "-o $(touch pwned) `id`, \"\xE4\xBD\x9C\".CU";
  const Build build =
      Compilation(findToolkit(), {{name, "\nint x = y;"}}, practice()).ptx(Mode::Debug);
  EXPECT_THAT(build.errors, ElementsAre(Field(&Finding::where, SourceLine{name, 2})));
}

TEST(Compilation, WarningsThatThePtxCannotShowAreEvidence) {
  const Build build = compilationOf(
                          "__global__ void k(float* c) {\r\n  int i;\r\n  float w[4] = {};\r\n"
                          "  w[4] = 1;\r\n  c[i] = w[0];\r\n}\r\n")
                          .ptx(Mode::Debug);
  EXPECT_TRUE(build.ok());
  EXPECT_THAT(build.evidence, ElementsAre(findingAt(Code::OutOfBounds, 4, "outside the array"),
                                          findingAt(Code::UninitializedRead, 5, "i is used")));
}

TEST(Compilation, AnErrorInsideALibraryIsPutOnTheLineThatLedThere) {
  const Build build = compilationOf(
                          "#include <algorithm>\nstruct A {};\nvoid f(A a) {\n"
                          "  a = std::max(a, a);\n}\n")
                          .ptx(Mode::Debug);
  EXPECT_THAT(build.errors, ElementsAre(findingAt(Code::CompileError, 4, "no operator \"<\"")));
}

TEST(Compilation, PtxasRefusesTooMuchSharedMemory) {
  const Build build = compilationOf(
                          "\n__global__ void k(float* c) {\n  __shared__ float s[16000];\n"
                          "  s[threadIdx.x] = 1;\n  c[0] = s[3];\n}\n")
                          .ptx(Mode::Debug);
  EXPECT_THAT(build.errors,
              ElementsAre(findingAt(
                  Code::CompileError, 2,
                  "k declares 64000 bytes of shared memory, and a block may have 49152")));
}

TEST(Compilation, PtxasRefusesAnUndefinedDeviceFunction) {
  const Build build =
      compilationOf("__device__ int g(int);\n__global__ void k(int* c) {\n  c[0] = g(1);\n}\n")
          .ptx(Mode::Debug);
  EXPECT_THAT(build.errors, ElementsAre(findingAt(Code::CompileError, 3, "g(int) is called")));
}

TEST(Compilation, SaysWhatToWriteForWhatCuda13Removed) {
  if (findToolkit().major < 13) GTEST_SKIP() << "the toolkit is older than CUDA 13";
  const Build build = compilationOf(
                          "int f(cudaDeviceProp p) {\n  cudaThreadSynchronize();\n"
                          "  cudaMemPrefetchAsync(&p, 4, 0);\n  return p.clockRate;\n}\n")
                          .ptx(Mode::Debug);
  EXPECT_THAT(build.errors, ElementsAre(Field(&Finding::advice, says("cudaDeviceSynchronize")),
                                        Field(&Finding::advice, says("cudaMemLocation")),
                                        Field(&Finding::advice, says("cudaDevAttrClockRate"))));
}

TEST(Compilation, IncludingItsOwnOutputDoesNotStallTheCompiler) {
  CompileOptions options = practice();
  options.limits.wallTime = std::chrono::seconds(60);
  const Build build = compilationOf("#include \"/proc/self/fd/2\"\n", options).ptx(Mode::Debug);
  EXPECT_THAT(build.errors, ElementsAre(findingAt(Code::CompileError, 1, "/proc/self/fd/2")));
}

TEST(Compilation, ABadFlagIsNotTheStudentsFault) {
  CompileOptions options = practice();
  options.flags = {"--no-such-flag"};
  EXPECT_THAT([&] { compilationOf(kKernel, options).ptx(Mode::Debug); },
              ThrowsMessage<Error>(HasSubstr("no-such-flag")));
}

TEST(Compilation, FindsHeadersAndNamesLinesInTheUsersOwn) {
  const TempDir folder;
  writeFile(folder / "a, b/main/own.h", "#include \"../common/book.h\"\n");
  writeFile(folder / "a, b/common/book.h", "#include \"shared.h\"\nint x = SHARED + GIVEN + y;\n");
  writeFile(folder / "course/shared.h", "#define SHARED 1\n");
  CompileOptions options = practice();
  options.flags = {"-DGIVEN=2"};
  options.includeDirs = {folder / "a, b/main"};
  options.readable = {folder / "a, b"};
  options.headers = {folder / "course/shared.h"};
  const Build build = compilationOf("#include \"own.h\"\n", options).ptx(Mode::Debug);
  ASSERT_EQ(build.errors.size(), 1);
  EXPECT_EQ(build.errors[0].message.text(), "identifier \"y\" is undefined");
  EXPECT_EQ(build.errors[0].where, (SourceLine{folder / "a, b/common/book.h", 2}));
}

TEST(Compilation, ACoursesHeaderMayIncludeAnotherThatIsListed) {
  const TempDir folder;
  writeFile(folder / "include/box.h", "#include \"../detail/vec.h\"\nstruct Box { Vec size; };");
  writeFile(folder / "detail/vec.h", "#pragma once\nstruct Vec { float x; };");
  CompileOptions options = practice();
  options.headers = {folder / "include/box.h"};
  const std::string source = "#include \"box.h\"\n#include \"vec.h\"\nBox box;";
  EXPECT_THROW(compilationOf(source, options).ptx(Mode::Debug), Error);
  options.headers.push_back(folder / "detail/vec.h");
  EXPECT_THAT(compilationOf(source, options).ptx(Mode::Debug).errors, IsEmpty());
}

TEST(Compilation, AnObjectOfSeveralSourcesAndAHarnessLoads) {
  const TempDir folder;
  writeFile(folder / "harness.cpp", "int one(); extern \"C\" int call() { return one() + 100; }");
  const Compilation compilation(
      findToolkit(),
      {{"a/x.cu", std::string(kKernel) + "int two(); int one() { return two() + 10; }"},
       {"b/x.cpp", "int two() { return 2; }"}},
      practice());
  const Build build = compilation.object(Mode::Optimised, {.harness = folder / "harness.cpp"});
  ASSERT_THAT(build.errors, IsEmpty());
  EXPECT_THAT(build.ptx, ElementsAre(HasSubstr(".entry _Z1kPf")));
  void* library = ::dlopen(build.object.c_str(), RTLD_NOW);
  ASSERT_NE(library, nullptr) << ::dlerror();
  EXPECT_EQ(reinterpret_cast<int (*)()>(::dlsym(library, "call"))(), 112);
}

TEST(Compilation, TellsAnUndefinedHelperFromAMissingAnswer) {
  const TempDir folder;
  writeFile(folder / "harness.cpp", "void answer(int); void call() { answer(1); }");
  const Build build = compilationOf("void helper(int);\nvoid answer(float) {\n  helper(1);\n}\n")
                          .object(Mode::Debug, {.harness = folder / "harness.cpp"});
  EXPECT_THAT(build.errors, ElementsAre(findingAt(Code::CompileError, 3, "helper(int) is used"),
                                        findingAt(Code::MissingFunction, 0, "answer(int)")));
}

TEST(Compilation, LeanHeadersChangeNoVerdict) {
  const TempDir folder;
  writeFile(folder / "mine.h", "#include <cmath>\nusing namespace std;\n");
  CompileOptions options = practice();
  options.includeDirs = {folder.path()};
  const auto errorsOf = [&](const std::string& text) {
    return compilationOf(text, options).ptx(Mode::Debug).errors;
  };
  // Only the header shows that the library's function of this name is in sight.
  EXPECT_THAT(errorsOf("#include \"mine.h\"\nfloat beta;\nfloat get() { return beta; }\n"),
              ElementsAre(findingAt(Code::CompileError, 3, "ambiguous")));
  // And nothing shows it here, so the lean build fails first.
  EXPECT_THAT(errorsOf("#define IN(a, b) a##b\ndouble b = IN(s, td)::IN(be, ta)(1.0, 2.0);\n"),
              IsEmpty());
}

TEST(Compilation, AKilledCompilerIsNotTheStudentsFault) {
  const TempDir folder;
  Toolkit toolkit = findToolkit();
  toolkit.nvcc = folder / "nvcc";
  for (const std::string ending :
       {"exit 137", "echo 'gcc: fatal error: Killed signal terminated program cc1plus'; exit 1"}) {
    writeFile(toolkit.nvcc, "#!/bin/sh\n" + ending + "\n");
    fs::permissions(toolkit.nvcc, fs::perms::owner_all);
    EXPECT_THAT(
        [&] {
          Compilation(toolkit, {{kName, kKernel}}, practice()).ptx(Mode::Debug);
        },
        ::testing::ThrowsMessage<Error>(HasSubstr("the system killed the compiler")));
  }
}

TEST(Compilation, WorksWithTheSecondToolkit) {
  const char* root = std::getenv("GRIDSTRIDE_SECOND_CUDA");
  if (root == nullptr) GTEST_SKIP() << "GRIDSTRIDE_SECOND_CUDA is not set";
  const Toolkit second = toolkitAt(root);
  EXPECT_NE(second.key, findToolkit().key);
  const Build build =
      Compilation(second, {{kName, "__global__ void k(int* c) {\n  int i;\n  c[i] = 1;\n}"}},
                  practice())
          .object(Mode::Debug, {});
  EXPECT_THAT(build.ptx, ElementsAre(HasSubstr("V" + second.version)));
  EXPECT_THAT(build.evidence, Contains(findingAt(Code::UninitializedRead, 3, "i is used")));
}

}  // namespace
}  // namespace gridstride::toolchain
