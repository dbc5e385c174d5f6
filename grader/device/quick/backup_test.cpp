#include "device/quick/backup.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace gridstride::device::quick {
namespace {

// Its pages repeat one word, fit in memory, go to the file, and end early.
TEST(Backup, PutsBackWhatWasWrittenAndNothingElse) {
  constexpr std::uint64_t kPage = Backup::kPageBytes, kBytes = 5 * kPage + 13;
  std::vector<std::byte> old(kBytes, std::byte{7});
  std::mt19937 random(1);
  std::generate(old.begin() + kPage, old.end(), [&] { return static_cast<std::byte>(random()); });
  Allocation allocation(MemoryKind::Device, Address{}, kBytes, {});
  allocation.write(0, old);

  Backup backup;
  backup.reset(2 * kPage);
  Backup::Copy& copy = backup.of(allocation);
  ByteSet written(kBytes);
  for (const auto& [first, count] :
       {std::pair{std::uint64_t{3}, 3 * kPage}, {4 * kPage + 5, kPage + 8}}) {
    copy.cover(first, count);
    written.add(first, count);
    allocation.fill(first, count, std::byte{1});
  }
  allocation.fill(0, 1, old[0] = std::byte{9});  // as the host might

  copy.restore(written);
  EXPECT_TRUE(std::ranges::equal(allocation.bytes(), old));
}

}  // namespace
}  // namespace gridstride::device::quick
