#include "base/machine_memory.h"

#include <gmock/gmock.h>

#include <cstdint>

#include "base/error.h"
#include "base/files.h"

namespace gridstride {
namespace {

class MachineMemoryTest : public testing::Test {
 protected:
  MachineMemoryTest() {
    writeFile(root_ / "proc/meminfo",
              "MemTotal:    8000 kB\nMemFree:   100 kB\nMemAvailable:  5000 kB\nSwapFree: 24 kB\n");
  }

  TempDir root_;
};

TEST_F(MachineMemoryTest, IsTheMachinesWhereNoGroupHasALimit) {
  writeFile(root_ / "proc/self/cgroup", "0::/user\n");
  writeFile(root_ / "sys/fs/cgroup/user/memory.max", "max\n");
  EXPECT_THAT(machineMemory(root_.path()), testing::FieldsAre(8000 * 1024, 5024 * 1024));
}

TEST_F(MachineMemoryTest, KeepsToTheTightestGroupAboveAndCountsItsCacheAsFree) {
  writeFile(root_ / "proc/self/cgroup", "0::/user/shell\n");
  writeFile(root_ / "sys/fs/cgroup/user/shell/memory.max", "900000\n");
  writeFile(root_ / "sys/fs/cgroup/user/memory.max", "500000\n");
  writeFile(root_ / "sys/fs/cgroup/user/memory.current", "450000\n");
  writeFile(root_ / "sys/fs/cgroup/user/memory.stat",
            "anon 150000\ninactive_file 200000\nactive_file 100000\n");
  EXPECT_THAT(machineMemory(root_.path()), testing::FieldsAre(500000, 350000));
}

TEST_F(MachineMemoryTest, ReadsAContainersGroupOfTheFirstVersion) {
  writeFile(root_ / "proc/self/cgroup", "5:cpu,cpuacct:/docker/1f\n4:memory:/docker/1f\n");
  writeFile(root_ / "sys/fs/cgroup/memory/memory.limit_in_bytes", "500000\n");
  writeFile(root_ / "sys/fs/cgroup/memory/memory.usage_in_bytes", "100000\n");
  EXPECT_THAT(machineMemory(root_.path()), testing::FieldsAre(500000, 400000));
}

TEST(SpareMemory, IsRequiredBeforeLinuxWouldKill) {
  constexpr std::uint64_t kTotal = std::uint64_t{2048} << 20;
  EXPECT_NO_THROW(requireSpareMemory({kTotal, 200 << 20}, kTotal));
  EXPECT_NO_THROW(requireSpareMemory({kTotal, 100 << 20}, 110 << 20));
  EXPECT_THAT(
      [] {
        requireSpareMemory({kTotal, 100 << 20}, kTotal);
      },
      testing::ThrowsMessage<Error>(testing::HasSubstr("2048 MiB")));
}

}  // namespace
}  // namespace gridstride
