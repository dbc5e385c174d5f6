#include <gridstride/cases.h>
#include <gridstride/from_kernels.h>
#include <gridstride/program.h>

using namespace gridstride::cases;

double sumOf(const std::vector<std::string>& arguments) {
  const double sum = runProgram({.arguments = arguments}).printed("sum:");
  EXPECT_EQ(sum, 7);
  return sum;
}

TEST(Library, AsAsked) {
  expectFromLibraries([] { return sumOf({}); });
}
TEST(Library, BesideTheHost) {
  expectFromLibraries([] { return sumOf({"host"}); });
}
TEST(Library, InPlaceOfAKernel) {
  expectFromKernels([] { return sumOf({}); });
}
