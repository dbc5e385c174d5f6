#include "judge/run/display.h"

#include <fcntl.h>
#include <gtest/gtest.h>

#include "base/descriptor.h"
#include "base/files.h"

namespace gridstride::run {
namespace {

using namespace std::chrono_literals;

// What a display sends down a pipe.
template <class Use>
std::string piped(Use use) {
  int ends[2];
  EXPECT_EQ(pipe2(ends, O_NONBLOCK), 0);
  const Descriptor from(ends[0]), to(ends[1]);
  {
    Display display(to.get(), to.get());
    use(display);
  }
  std::string text(4096, '\0');
  text.resize(std::max<ssize_t>(read(from.get(), text.data(), text.size()), 0));
  return text;
}

TEST(Display, OutputStaysTextEvenWhenACharacterIsSplit) {
  EXPECT_EQ(piped([](Display& display) {
              display.show(1, "\x1b[2J caf\xc3");
              display.show(1, "\xa9");
            }),
            "\\x1b[2J café");
}

TEST(Display, AFileGetsTheVeryBytes) {
  const TempDir folder;
  const Descriptor file(open((folder / "image").c_str(), O_WRONLY | O_CREAT, 0600));
  Display(file.get(), file.get()).show(1, "P5\n\x1b\xff");
  EXPECT_EQ(readFile(folder / "image"), "P5\n\x1b\xff");
}

TEST(Display, ProgressIsShownOnlyForALongRun) {
  EXPECT_EQ(piped([](Display& display) {
              for (const int second : {0, 1, 3, 4}) {
                display.show({"add", 2, 10U * second, 64}, Display::Clock::time_point(second * 1s));
              }
            }),
            "Estimate: launch 2, add, will take about 6 s on the simulator.\n"
            "[3 s] launch 2, add: 30 of 64 blocks\n");
}

}  // namespace
}  // namespace gridstride::run
