#include "toolchain/library_files.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/layout.h"

namespace gridstride::toolchain {
namespace {

TEST(LibraryFiles, AHeaderThatTheToolkitLacksIsALimitAndATypoIsNot) {
  const TempDir folder;
  const Toolkit bare{.includeDir = folder.path()};
  const auto said = [](const std::string& header) {
    return "a.cu:1:10: fatal error: " + header + ": No such file or directory\n";
  };
  EXPECT_EQ(absentLibraryHeader(said("cublas_v2.h")), "cublas_v2.h");
  EXPECT_EQ(absentLibraryHeader(said("cublas_v3.h")), "");
  EXPECT_EQ(absentLibraryHeader(said("my_cufft.h")), "");
  EXPECT_THAT([&] { fetchLibraryHeader(bare, "curand_kernel.h"); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("--no-deps libcurand-dev")));
  EXPECT_THROW(prepareLibraries(bare, "#include <cufft.h>\n"), Error);
  writeFile(folder / "cufft.h", "");
  EXPECT_FALSE(fetchLibraryHeader(bare, "cufft.h"));
}

TEST(LibraryFiles, AreLinkedForTheCallsThatAProgramMakes) {
  const TempDir folder;
  const Toolkit toolkit{.libraryDir = folder.path()};
  const std::string output = "ld: a.cu:4: undefined reference to `cublasCreate_v2'";
  const std::vector<std::string> forbidden{"cublas"};
  EXPECT_THAT(librariesCalled(toolkit, output, {}, true),
              testing::ElementsAre((libraryDir() / "libgridstride-libraries.so").string()));
  EXPECT_THAT(librariesCalled(toolkit, output, forbidden, true), testing::IsEmpty());
  EXPECT_THAT(librariesCalled(toolkit, "undefined reference to `f()'", {}, true),
              testing::IsEmpty());
  EXPECT_THAT([&] { librariesCalled(toolkit, output, {}, false); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("needs NVIDIA's own cuBLAS")));
  writeFile(folder / "libcublas.so", "");
  EXPECT_THAT(librariesCalled(toolkit, output, {}, false),
              testing::ElementsAre("-lcublas", "-lcublasLt"));
  EXPECT_THAT(
      librariesCalled(toolkit, "undefined reference to `cuTensorMapEncodeTiled'", {}, false),
      testing::ElementsAre("-lcuda"));
}

}  // namespace
}  // namespace gridstride::toolchain
