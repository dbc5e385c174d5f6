#include "device/memory/memory.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "device/memory/naming.h"
#include "device/memory/storage.h"

namespace gridstride::device {
namespace {

TEST(Memory, NamesTheBufferThatAnAddressStrayedFrom) {
  Memory memory(1 << 20);
  const Allocation* a = memory.allocate(MemoryKind::Device, 4000, {"a", {"float", 4}});
  Allocation* b = memory.allocate(MemoryKind::Device, 4000, {.allocatedAt = {"k.cu", 12}});
  EXPECT_EQ(memory.nearest(a->base() + 4 * 0xffffffffULL), a);
  EXPECT_EQ(memory.nearest(b->base() + -4), b);
  EXPECT_EQ(memory.nearest(Address{0x7ffc'0000'0000}), nullptr);
  EXPECT_EQ(elementOf(*a, -4).text(), "a[-1]");
  EXPECT_EQ(elementOf(*b, 4000).text(), "byte 4000 of the buffer allocated on line 12");

  memory.release(*b, {"k.cu", 20});
  EXPECT_EQ(memory.nearest(b->base()), b);
  EXPECT_EQ(memory.used(), 4000);
  EXPECT_EQ(memory.allocate(MemoryKind::Device, 1 << 20, {}), nullptr);
}

TEST(Memory, KeepsThousandsOfAllocationsApart) {
  Memory memory(1 << 20);
  for (int k = 0; k < 3000; ++k) {
    const Allocation* allocation = memory.allocate(MemoryKind::Device, 8, {});
    ASSERT_EQ(memory.nearest(allocation->base() + 100'000), allocation);
    ASSERT_EQ(bitsOf(allocation->base()) % 256, 0);
  }
}

TEST(Memory, AdoptsAHostsAddressAgainOnlyOnceItIsFree) {
  Memory memory(0);
  std::array<std::byte, 64> bytes{};
  const Address base{0x7000'0000'0000};
  Allocation* first = memory.adopt(MemoryKind::Pinned, base, bytes, {});
  EXPECT_EQ(memory.adopt(MemoryKind::Pinned, base + 32, bytes, {}), nullptr);
  EXPECT_EQ(memory.adopt(MemoryKind::Pinned, kDeviceBegin, bytes, {}), nullptr);
  memory.release(*first, {});
  const Allocation* second = memory.adopt(MemoryKind::Pinned, base + 32, bytes, {});
  ASSERT_NE(second, nullptr);
  EXPECT_EQ(memory.nearest(base), second);
}

TEST(Allocation, CopiesUndefinedBytesAsUndefined) {
  Memory memory(1 << 20);
  Allocation& from = *memory.allocate(MemoryKind::Device, 16, {});
  Allocation& to = *memory.allocate(MemoryKind::Device, 16, {});
  from.fill(0, 5, std::byte{7});
  to.fill(0, 16, std::byte{0});
  to.copy(2, from, 0, 8);
  EXPECT_EQ(to.firstUndefined(0, 16), 7);
  EXPECT_EQ(to.firstUndefined(10, 6), std::nullopt);
  EXPECT_EQ(to.bytes()[6], std::byte{7});
}

TEST(Allocation, FindsTheFirstDefinedByteOfALongRun) {
  Memory memory(1 << 20);
  Allocation& buffer = *memory.allocate(MemoryKind::Device, 4000, {});
  buffer.fill(1500, 1, std::byte{0});
  EXPECT_EQ(buffer.firstDefined(3, 3000), 1500);
  EXPECT_EQ(buffer.firstDefined(0, 1500), std::nullopt);
}

TEST(Allocation, KeepsAnOriginWithItsBytes) {
  Memory memory(1 << 20);
  Allocation& from = *memory.allocate(MemoryKind::Device, 16, {});
  Allocation& to = *memory.allocate(MemoryKind::Device, 16, {});
  const Site site{{"k.cu", 7}, 1};
  Storage(from).markUndefined(4, ~0U, {&site});
  to.copy(8, from, 4, 8);
  EXPECT_EQ(to.originAt(8).value_or(Origin{}).site, &site);
  to.copy(8, from, 8, 4);
  EXPECT_FALSE(to.originAt(8));
}

TEST(DefinedBits, AgreeWithAByteForEachByte) {
  constexpr std::uint64_t kSize = 333;
  std::mt19937 random(1);
  DefinedBits bits(kSize, false);
  std::vector<std::uint8_t> model(kSize);
  for (int round = 0; round < 5000; ++round) {
    const std::uint64_t count = random() % (round % 2 != 0 ? 9 : kSize + 1);
    const std::uint64_t first = random() % (kSize - count + 1), to = random() % (kSize - count + 1);
    const std::vector before(model.begin() + first, model.begin() + first + count);
    const auto offsetOf = [&](auto has) {
      const auto found = std::ranges::find_if(before, has);
      return found != before.end() ? std::optional(first + (found - before.begin())) : std::nullopt;
    };
    ASSERT_EQ(bits.firstUndefined(first, count), offsetOf([](int b) { return b == 0; }));
    ASSERT_EQ(bits.firstDefined(first, count), offsetOf([](int b) { return b != 0; }));
    ASSERT_EQ(bits.has(first, count), !offsetOf([](int b) { return b != 0xff; }));
    const unsigned choice = random() % 8;
    if (choice < 5) {
      choice == 0 ? bits.clear(first, count) : bits.set(first, count);
      std::fill_n(model.begin() + first, count, choice == 0 ? 0 : 0xff);
    } else if (choice == 5) {
      bits.setBits(first % kSize, model[first % kSize] = random());
    } else if (choice == 6) {
      DefinedBits moved(count, true);
      moved.copy(0, bits, first, count);
      bits.copy(to, moved, 0, count);
      std::ranges::copy(before, model.begin() + to);
    } else {
      bits.settle();
      ASSERT_EQ(bits.all(), std::ranges::count(model, 0xff) == kSize);
    }
    for (std::uint64_t at = 0; at < kSize; ++at) ASSERT_EQ(bits.bitsAt(at, 1), model[at]);
  }
}

TEST(Memory, NoticesAnArrayThatWasFilledInPieces) {
  Memory memory(1 << 20);
  const Storage storage(*memory.allocate(MemoryKind::Device, 1000, {}));
  storage.define(0, 999);
  memory.settle();
  EXPECT_FALSE(storage.allDefined());
  storage.define(999, 1);
  memory.settle();
  EXPECT_TRUE(storage.allDefined());
}

TEST(Allocation, IsFilledWithZerosOverWhatAKernelLeftUndefined) {
  Memory memory(1 << 20);
  Allocation& buffer = *memory.allocate(MemoryKind::Device, 4, {});
  Storage(buffer).data()[0] = std::byte{9};
  Storage(buffer).markUndefined(0, ~0U, {});
  buffer.fill(0, 4, std::byte{0});
  EXPECT_EQ(buffer.bytes()[0], std::byte{0});
}

}  // namespace
}  // namespace gridstride::device
