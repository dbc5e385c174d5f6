#include <gridstride/cases.h>

using namespace gridstride::cases;

namespace {

using Byte = unsigned char;

struct Image {
  Image(int width, int height)
      : width(width),
        height(height),
        rgb(randomIntegers<Byte>(3 * width * height, 0, 255)),
        expected(tabulate(width * height, [&](std::size_t i) -> Byte {
          return (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) / 256;
        })) {}

  Buffer<Byte> expectGrey(Block block) const {
    auto grey = output<Byte>("grey", expected.size()).withColumns(width);
    launch("toGrey", Grid{blocksFor(width, block.x), blocksFor(height, block.y)}, block,
           input("rgb", rgb).withColumns(3 * width), grey, named("width", width),
           named("height", height));
    EXPECT_THAT(grey, ElementsEqual(expected));
    return grey;
  }

  int width, height;
  std::vector<Byte> rgb, expected;
};

void expectGrey(int width, int height, Block block) {
  advise(
      "Follow one thread by hand. Which row and column are its own, how many pixels come before "
      "that one, and how many bytes? Do you use the task's weights, on values from 0 to 255?");
  advise(Code::OutOfBounds,
         "The grid can be too wide and too tall. Do you guard both, and which of width and height "
         "is the length of a row?");
  Image(width, height).expectGrey(block);
}

}  // namespace

TEST(ToGrey, Wide) { expectGrey(45, 19, Block{16, 16}); }
TEST(ToGrey, WholeBlocks) { expectGrey(64, 32, Block{16, 16}); }
TEST(ToGrey, FlatBlocks) { expectGrey(70, 21, Block{32, 4}); }
TEST(ToGrey, OneRow) { expectGrey(301, 1, Block{32, 8}); }
TEST(ToGrey, OnePixel) { expectGrey(1, 1, Block{16, 16}); }
TEST(ToGrey, Tall) { expectGrey(13, 67, Block{8, 32}); }
TEST(ToGrey, IndicesPast16Bits) { expectGrey(301, 230, Block{32, 32}); }

TEST(Speed, ThreadsShareTheWork) {
  simulatorOnly("which thread wrote each pixel");
  const auto grey = Image(211, 90).expectGrey(Block{32, 8});
  advise(Code::Requirement,
         "Give each pixel one thread. Which is this thread's pixel, and what stops a thread that "
         "is past the right edge?");
  EXPECT_THAT(grey, EachWrittenOnce());
  EXPECT_THAT(grey, NoThreadWritesMoreThan(32));
}

TEST(OnPassing, Race) {
  gpuOnly("timing at full size");
  const Image image(7680, 4320);
  race({.title = "Converting 7,680 x 4,320 pixels",
        .bytes = 4.0 * image.width * image.height,
        .run = [&] {
          image.expectGrey(Block{32, 8});
        }});
}
