#include "toolchain/steps.h"

#include <gmock/gmock.h>

#include <string>

namespace gridstride::toolchain {
namespace {

using testing::ElementsAre;

// Shortened from CUDA 13's.
constexpr const char* kListing = R"(#$ PATH=/a
#$ PATH=/b:/a
#$ gcc -E -DN=4 "a.cu" -o "o/a.cpp1.ii"
#$ gcc -E "a.cu" -o "o/a.cpp4.ii"
#$ -- Filter Dependencies -- > o/headers.d
#$ cudafe++ --gen_module_id_file --module_id_file_name "o/a.module_id" "o/a.cpp4.ii"
#$ cicc --module_id_file_name "o/a.module_id" "o/a.cpp1.ii" -o "o/a.ptx"
#$ gcc -c "o/a.cudafe1.cpp" -o "o/code.o"
)";

TEST(Steps, AreSortedIntoHalvesThatShareNoOutput) {
  const Steps steps = readSteps(kListing).value_or(Steps{});
  EXPECT_THAT(steps.environment, ElementsAre("PATH=/b:/a"));
  EXPECT_THAT(steps.host,
              ElementsAre(R"(gcc -E "a.cu" -o "o/a.cpp4.ii")",
                          R"(cudafe++ --module_id_file_name "o/a.module_id" "o/a.cpp4.ii")"));
  EXPECT_THAT(steps.device, ElementsAre(testing::HasSubstr("-DN=4"), testing::StartsWith("cicc")));
  EXPECT_EQ(steps.compiler, R"(gcc -c "o/a.cudafe1.cpp")");
  EXPECT_EQ(steps.moduleIdFile, "o/a.module_id");
}

TEST(Steps, OfAnotherFormAreLeftToNvcc) {
  EXPECT_FALSE(readSteps(""));
  EXPECT_FALSE(readSteps(std::string(kListing) + "#$ strip \"o/code.so\"\n"));
  EXPECT_FALSE(readSteps(std::string("#$ sed \"o/a.cpp4.ii\"\n") + kListing));
  EXPECT_FALSE(readSteps(std::string("the rest of a macro\n") + kListing));
}

}  // namespace
}  // namespace gridstride::toolchain
