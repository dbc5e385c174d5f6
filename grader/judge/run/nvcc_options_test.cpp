#include "judge/run/nvcc_options.h"

#include <gmock/gmock.h>

#include <sstream>

#include "base/error.h"
#include "base/files.h"

namespace gridstride::run {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using Words = std::vector<std::string>;

Words wordsOf(const std::string& line) {
  Words words;
  std::istringstream stream(line);
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

NvccOptions parse(const std::string& line) {
  Words words = wordsOf(line);
  NvccOptions options = takeNvccOptions(words);
  EXPECT_THAT(words, IsEmpty()) << line;
  return options;
}

TEST(NvccOptions, LeaveTheFilesAndTheGradersOwnWords) {
  Words words = wordsOf("-O2 a.cu -o a --profile -Werror all-warnings b.cu --data x -h -- -O2 -c");
  takeNvccOptions(words);
  EXPECT_EQ(words, wordsOf("a.cu --profile b.cu --data x -h -- -O2 -c"));
}

TEST(NvccOptions, HaveAllOfNvccsSpellings) {
  for (const char* line :
       {"-DA=1", "-D A=1", "-D=A=1", "--define-macro A=1", "--define-macro=A=1"}) {
    EXPECT_THAT(parse(line).compile.flags, ElementsAre("-D", "A=1")) << line;
  }
  for (const char* line : {"-Ia -Ib", "-I a,b", "--include-path=a,b", "-I a -isystem b"}) {
    EXPECT_THAT(parse(line).compile.includeDirs, ElementsAre("a", "b")) << line;
  }
  EXPECT_THAT(parse("-arch sm_80 --gpu-architecture=native -code=sm_80,compute_80 "
                    "-gencode=arch=compute_86,code=[sm_86,compute_86]")
                  .architectures,
              ElementsAre("sm_80", "native", "compute_86"));
}

TEST(NvccOptions, ThatChangeTheProgramReachTheCompiler) {
  const NvccOptions options = parse(
      "--std c++14 --use_fast_math -fmad=false --ftz true -prec-div=false -maxrregcount=32 -UA "
      "--expt-relaxed-constexpr -Xcompiler=-fopenmp,-O3,-ffast-math -rdc=true -x cu -include a.h "
      "--run-args 1,2 -lm,z -lcudart -lcublas");
  EXPECT_EQ(
      options.compile.flags,
      wordsOf(
          "-std c++14 -use_fast_math -fmad false -ftz true -prec-div false -maxrregcount 32 -U A "
          "-expt-relaxed-constexpr -Xcompiler=-fopenmp -Xcompiler=-ffast-math -rdc true -lcublas"));
  EXPECT_THAT(options.compile.libraries, ElementsAre("m", "z"));
  EXPECT_THAT(options.compile.preIncluded, ElementsAre("a.h"));
  EXPECT_THAT(options.arguments, ElementsAre("1", "2"));
  EXPECT_TRUE(options.compile.allCuda);
}

TEST(NvccOptions, ThatAreHarmlessDoNot) {
  EXPECT_THAT(
      parse("-O3 -O 2 -G -g -lineinfo -w -m64 -run -o out -L/usr/local/cuda/lib64 -ccbin g++ "
            "-Xptxas -v -Xptxas=-O3,-dlcm=ca -Xcompiler -Wall,-fPIC,-Werror --threads 0 "
            "-Wno-deprecated-gpu-targets --expt-extended-lambda "
            "--Werror all-warnings --Werror=reorder,all-warnings -Werror=reorder,all-warnings "
            "-diag-suppress 549 -cudart=shared --ptxas-options=-v")
          .compile.flags,
      IsEmpty());
}

TEST(NvccOptions, ThatCannotBeHonouredAreNamed) {
  const auto refused = [](const std::string& line, const std::string& named) {
    Words words = wordsOf(line);
    EXPECT_THAT([&] { takeNvccOptions(words); }, ThrowsMessage<Error>(HasSubstr(named))) << line;
  };
  for (const char* line :
       {"-c",           "-dw",          "-ptx",           "-shared",
        "-optf",        "-hls",         "-m32",           "-x c++",
        "b.o",          "-ltsan",       "-ccbin /tmp/cc", "--default-stream other",
        "-arch=hopper", "-code=sm_100", "-Wl,-z,now",     "-march=native,-fsanitize=address",
        "-std",         "-lib",         "-lto",           "-ltoir",
        "-ldir"}) {
    refused(line, line);
  }
  refused("-Xcompiler -O2,-fplugin=a.so", "`-fplugin=a.so`");
  refused("-Xcompiler=-fno-sanitize=all", "`-fno-sanitize=all`");
  refused("-Xlinker --wrap=cudaFree", "`--wrap=cudaFree`");
  const TempDir folder;
  writeFile(folder / "libmine.a", "");
  Words words = {"-lmine", "-L", folder.path()};
  EXPECT_THAT([&] { takeNvccOptions(words); }, ThrowsMessage<Error>(HasSubstr("`-lmine`")));
}

TEST(NvccOptions, SilenceWarnings) {
  std::vector<std::string> words{"-diag-suppress=177,550", "-Xcompiler", "-Wall,-Wno-format", "-w"};
  EXPECT_THAT(takeNvccOptions(words).compile.silenced,
              testing::ElementsAre("177", "550", "-Wformat", "*"));
}

}  // namespace
}  // namespace gridstride::run
