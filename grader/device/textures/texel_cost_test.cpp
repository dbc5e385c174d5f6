#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/text.h"
#include "device/kernel_runner_test.h"

namespace gridstride::device {
namespace {

constexpr std::uint32_t kSide = 64;

// The objects of texture_counters.cu, as record_texture_counters.sh makes them.
struct TexturedDevice {
  explicit TexturedDevice(const KernelFile& file) : program(file.loadOn(device)) {
    std::vector<float> numbers(std::size_t{kSide} * kSide);
    std::iota(numbers.begin(), numbers.end(), 0);
    const auto filled = [&] {
      Allocation* made = device.memory().allocate(MemoryKind::Device, 4 * numbers.size(), {});
      made->write(0, std::as_bytes(std::span(numbers)));
      return made;
    };
    const TexelLayout square{.levels = {{.pitch = 4 * kSide, .width = kSide, .height = kSide}}};
    const TexelLayout flat{{}, Geometry::Linear, {{0, 4 * numbers.size(), kSide * kSide}}};
    Allocation* in = filled();
    out = filled();
    array = filled();
    array->label.texels = std::make_shared<TexelLayout>(square);
    TextureTable& table = device.memory().textures();
    handles = {table.add({false, in, flat}), table.add({false, in, square}),
               table.add({false, array, square}),
               table.add({false, array, square, {.linear = true}}),
               table.add({true, array, square})};
  }

  LaunchResult run(const std::string& name, bool quick) {
    const auto& kernels = Device::kernels(program);
    const auto kernel =
        std::ranges::find(kernels, name, [](const Kernel& k) { return k.function->name; });
    return device.run(kernels.at(kernel - kernels.begin()),
                      {.shape = {{1}, {32}},
                       .arguments = {argumentOf(handles), argumentOf(out->base())},
                       .count = true,
                       .mayBeQuick = quick});
  }

  Device device;
  const Program& program;
  Allocation *out = nullptr, *array = nullptr;
  std::array<std::uint64_t, 5> handles{};
};

TEST(TexelCosts, AreNsightComputesInTheEngineAndInAQuickRun) {
  const KernelFile file("texture_counters.cu", toolchain::Mode::Optimised);
  const std::string recording =
      readFile(test::sourcePath("grader/device/testdata/texture_counters.txt"));
  TexturedDevice slow(file), fast(file);
  int patterns = 0;
  for (const std::string_view line : splitLines(recording)) {
    if (line.starts_with('#')) continue;
    const std::string kernel(line.substr(0, line.find(' ')));
    for (TexturedDevice* each : {&slow, &fast}) {
      const LaunchResult result = each->run(kernel, each == &fast);
      const Counters& counted = result.counters;
      EXPECT_EQ(
          fmt::format("{} {} {} {} {}", kernel, counted.textureRequests, counted.textureSectors,
                      counted.surfaceRequests, counted.surfaceSectors),
          line);
      EXPECT_EQ(counted.globalLoadRequests, 0) << kernel;
      EXPECT_EQ(result.quick, each == &fast) << kernel;
      EXPECT_TRUE(result.findings.empty()) << kernel;
    }
    EXPECT_TRUE(std::ranges::equal(slow.out->bytes(), fast.out->bytes())) << kernel;
    EXPECT_TRUE(std::ranges::equal(slow.array->bytes(), fast.array->bytes())) << kernel;
    ++patterns;
  }
  EXPECT_EQ(patterns, 28);
}

}  // namespace
}  // namespace gridstride::device
