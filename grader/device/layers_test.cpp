#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/text.h"
#include "tests/helpers/source_tree.h"

namespace gridstride::device {
namespace {

// Each may include only itself and those before it.
const std::vector<std::string> kLayers = {
    "ptx",    "ops",    "memory",   "textures", "observer", "stack_model", "workload", "launch",
    "engine", "checks", "counters", "timing",   "quick",    "children",    "device",   "trace"};

std::size_t layerOf(std::string_view path) {
  return std::ranges::find(kLayers, path.substr(0, path.find_first_of("/."))) - kLayers.begin();
}

TEST(Layers, IncludeOnlyThoseBelowThem) {
  constexpr std::string_view kInclude = "#include \"device/";
  const std::filesystem::path root = test::sourcePath("grader/device");
  int includes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    const std::string path = entry.path().lexically_relative(root).string();
    if (!path.ends_with(".h") && !path.ends_with(".cpp")) continue;
    if (path.find("_test.") != std::string::npos || path.starts_with("testdata/")) continue;
    ASSERT_LT(layerOf(path), kLayers.size()) << path << " is in no layer";
    const std::string text = readFile(entry.path());
    for (const std::string_view line : splitLines(text)) {
      if (!line.starts_with(kInclude)) continue;
      ++includes;
      EXPECT_LE(layerOf(line.substr(kInclude.size())), layerOf(path)) << path << ": " << line;
    }
  }
  EXPECT_GT(includes, 100);
}

}  // namespace
}  // namespace gridstride::device
