// Holds fetches from textures to what a card gave. textures.cu says how to record that again.
#include <gmock/gmock.h>

#include <filesystem>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/text.h"
#include "cuda/built_program_test.h"

namespace gridstride::differential {
namespace {

// A gradient's level may be 2/256 off, and these textures' levels differ by less than 2.
constexpr double kMostGradientError = 2 * 2.0 / 256;
constexpr double kMostSrgbError = 1.0 / 256;

void expectClose(std::string_view ours, std::string_view cards, double most) {
  std::istringstream simulated{std::string(ours)}, recorded{std::string(cards)};
  std::string name;
  simulated >> name;
  recorded >> name;
  int count = 0;
  for (double value = 0, answer = 0; simulated >> value && recorded >> answer; ++count) {
    EXPECT_NEAR(value, answer, most) << name << ", fetch " << count;
  }
  EXPECT_EQ(count, 32) << name;
}

TEST(Differential, TexturesGiveTheRecordedAnswers) {
  const std::filesystem::path folder = test::sourcePath("grader/tests/differential/testdata");
  const cuda::BuiltProgram program(folder / "textures.cu");
  cuda::Session session(program.options);
  EXPECT_EQ(session.runMain(std::vector<std::string>{"textures"}).status, 0);
  for (const Finding& finding : session.findings()) ADD_FAILURE() << cuda::textOf(finding);

  const std::string printed = session.standardOutput(), record = readFile(folder / "textures.txt");
  const std::vector<std::string_view> ours = splitLines(printed), cards = splitLines(record);
  ASSERT_EQ(ours.size(), cards.size()) << printed;
  EXPECT_GT(cards.size(), 250);
  for (std::size_t k = 0; k < cards.size(); ++k) {
    if (cards[k].starts_with("grad.")) {
      expectClose(ours[k], cards[k], kMostGradientError);
    } else if (cards[k].starts_with("srgb.linear")) {
      expectClose(ours[k], cards[k], kMostSrgbError);
    } else {
      EXPECT_EQ(ours[k], cards[k]);
    }
  }
}

}  // namespace
}  // namespace gridstride::differential
